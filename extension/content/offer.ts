// What would be added to the draft. The strip shows this, and a send takes this: there is no other copy.

import { batch, computed, effect, type ReadonlySignal, signal, untracked } from "@preact/signals-core";
import type { Source, SourcedItem, SourcedRecall } from "../../ui/library.ts";
import { preferences } from "../preferences.ts";
import { BLOCK_END, BLOCK_START, holdsBlock, withItems } from "./block.ts";
import { type KeptList, keptList } from "./chat-list.ts";
import { draft } from "./composer.ts";
import { ask, revision } from "./engine.ts";
import { lettersOf } from "./markdown.ts";
import { placesEarly } from "./placed.ts";
import type { Route } from "./route.ts";
import { isSummaryRequest } from "./summary.ts";

/** How far a draft may move on from the one recalled for: the last few keystrokes, and never a quarter of it. */
const DRIFT = { characters: 24, share: 0.25 };
/** Stands for an empty draft, so that the engine says which of the picks it would add. */
const NO_PROMPT = "…";

export type Item = SourcedItem;

export interface RecallRequest {
  prompt: string;
  scope: string;
  exclude: string[];
  excludeConversations: string[];
  include: string[];
  recent: string[];
}

interface Context {
  /** Undefined while the chat is held or paused. */
  scope: ReadonlySignal<string | undefined>;
  route: Route;
  recent: () => string[];
}

export class Offer {
  /** By the user, for the rest of the chat. */
  readonly takenOut: KeptList;
  /** The earlier chats that the user has left out of this one. */
  readonly leftOut: KeptList;
  /** Seen in this chat's messages. The engine knows only once their turn is saved. */
  readonly sent = signal<string[]>([]);
  /** Ticked by the user, or missed by the last message. */
  readonly picked = signal<string[]>([]);
  /** Pending memories that the user has picked. Sending one confirms it. */
  readonly unconfirmed = new Set<string>();
  /** In the shortcut mode, the user has asked for this draft's memories. */
  readonly armed = signal(false);
  /** The names of the chats that are left out. */
  readonly sources = signal<Record<string, Source | undefined>>({});
  readonly #answer = signal<{ question: RecallRequest; recall: SourcedRecall } | undefined>(undefined);
  readonly #context: Context;
  #asking = false;
  #outdated = false;
  /** Counts the questions, so that an answer that was overtaken is dropped. */
  #asked = 0;

  readonly question = computed(() => this.questionFor(draft.value));

  /** The last answer, which the strip keeps in view, dimmed, while a newer one is on its way. */
  readonly latest = computed((): SourcedRecall | undefined => {
    const [now, answer] = [this.question.value, this.#answer.value];
    if (!now || answer?.question.scope !== now.scope) return undefined;
    // Taking out needs no engine.
    const { block, tokens, items, suggestions } = answer.recall;
    const stays = ({ id, conversation }: Item) =>
      !now.exclude.includes(id) &&
      !now.excludeConversations.includes(conversation) &&
      (draft.value !== "" || now.include.includes(id));
    return {
      block: withItems(block, (index) => stays(items[index] as Item)),
      tokens: items.reduce((rest, item) => (stays(item) ? rest : rest - item.tokens), tokens),
      items: items.filter(stays),
      suggestions: suggestions.filter(stays),
    };
  });

  /** The same, if it still holds for the draft as it is now. */
  readonly current = computed(() => {
    const [now, then] = [this.question.value, this.#answer.value?.question];
    return now && then && nearlyIdentical(then.prompt, now.prompt) ? this.latest.value : undefined;
  });

  readonly isAdding = computed(() => this.armed.value || preferences.value?.mode === "send");

  readonly stop: () => void;

  constructor(context: Context) {
    this.#context = context;
    this.takenOut = keptList("takenOut", context.route);
    this.leftOut = keptList("leftOut", context.route);
    this.stop = effect(() => {
      revision.value;
      for (const chat of this.leftOut.value) untracked(() => this.#name(chat));
      if (this.question.value) return void untracked(() => this.#keepAsking());
      this.#answer.value = undefined;
      this.armed.value = false;
    });
  }

  /** Whether the answer was for this very draft, and not only for one like it. */
  get isExact() {
    return this.#answer.value?.question.prompt === draft.value;
  }

  /** Asks about a paste before the page has even taken it in, and ahead of any question that is out. */
  anticipate(text: string) {
    const question = this.questionFor(text);
    if (question) this.#answerTo(question);
  }

  takeOut(id: string) {
    batch(() => {
      this.picked.value = this.picked.value.filter((other) => other !== id);
      this.takenOut.add([id]);
    });
  }

  /** What the user chose in the prompt box that this chat was started from. The next new chat starts afresh. */
  takeOver(parent: Offer) {
    this.picked.value = parent.picked.value;
    for (const id of parent.unconfirmed) this.unconfirmed.add(id);
    for (const list of ["takenOut", "leftOut"] as const) {
      this[list].add(parent[list].value);
      parent[list].remove(parent[list].value);
    }
  }

  pick(ids: string[]) {
    batch(() => {
      this.takenOut.remove(ids);
      this.picked.value = [...new Set([...this.picked.value, ...ids])];
      this.armed.value = true;
    });
  }

  /** False if no block is being made, or the engine would leave this memory out of it. */
  async pickIfWanted(id: string) {
    const question = this.questionFor(NO_PROMPT);
    const exclude = this.sent.value;
    const recall = question && (await this.recall({ ...question, exclude, include: [...question.include, id] }));
    const isWanted = recall?.items.some((item) => item.id === id);
    if (isWanted) this.pick([id]);
    return isWanted;
  }

  recall({ prompt, ...options }: RecallRequest) {
    return ask("recall", prompt, { ...options, conversation: this.#context.route.conversation });
  }

  questionFor(text: string): RecallRequest | undefined {
    const [scope, include] = [this.#context.scope.value, this.picked.value];
    if (!scope || preferences.value?.mode === "off" || !(text || include.length)) return undefined;
    // A block would turn a slash command into plain text, and a summary must be of the chat alone.
    if (text.startsWith("/") || (!holdsBlock(text) && isSummaryRequest(text))) return undefined;
    // A block that the user has edited in the box is theirs, and ours must not bring back what they took out of it.
    if (placesEarly() && (BLOCK_START.test(text) || BLOCK_END.test(text))) return undefined;
    const exclude = [...this.takenOut.value, ...this.sent.value];
    const [excludeConversations, recent] = [this.leftOut.value, this.#context.recent()];
    return { prompt: text || NO_PROMPT, scope, exclude, excludeConversations, include, recent };
  }

  async #name(chat: string) {
    if (this.sources.value[chat]) return;
    const source = await ask("sourceOf", chat);
    this.sources.value = { ...this.sources.value, [chat]: source };
  }

  /** No pause before asking, since Enter may come at once. One question is out at a time, and then the newest. */
  async #keepAsking() {
    this.#outdated = true;
    if (this.#asking) return;
    this.#asking = true;
    for (let question = this.question.peek(); question && this.#outdated; question = this.question.peek()) {
      this.#outdated = false;
      await this.#answerTo(question);
    }
    this.#asking = false;
  }

  async #answerTo(question: RecallRequest) {
    const number = ++this.#asked;
    const recall = await this.recall(question);
    const holds = (now = this.question.peek()) => now && nearlyIdentical(question.prompt, now.prompt);
    if (number === this.#asked || (recall && holds() && !this.current.peek())) {
      this.#answer.value = recall && this.question.peek() && { question, recall };
    }
  }
}

function nearlyIdentical(oneDraft: string, otherDraft: string) {
  if (oneDraft === otherDraft) return true;
  const [one, other] = [lettersOf(oneDraft), lettersOf(otherDraft)];
  const [shorter, longer] = [Math.min(one.length, other.length), Math.max(one.length, other.length)];
  let [head, tail] = [0, 0];
  while (head < shorter && one[head] === other[head]) head++;
  while (head + tail < shorter && one.at(-1 - tail) === other.at(-1 - tail)) tail++;
  return longer > 0 && longer - head - tail <= Math.min(DRIFT.characters, longer * DRIFT.share);
}

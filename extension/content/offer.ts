// What would be added to the draft. The strip shows this, and a send takes this: there is no other copy.

import { computed, effect, type ReadonlySignal, signal } from "@preact/signals";
import type { SourcedRecall } from "../../ui/library.ts";
import { ask, revision } from "./engine.ts";

/** How far a draft may move on from the one recalled for: the last few keystrokes, and never a quarter of it. */
const DRIFT = { characters: 24, share: 0.25 };

interface Context {
  draft: ReadonlySignal<string>;
  scope: ReadonlySignal<string | undefined>;
  conversation: string | undefined;
  recent: () => string[];
}

interface Question {
  draft: string;
  scope: string;
  exclude: string[];
}

export class Offer {
  /** By the user, for the rest of the chat. */
  readonly takenOut = signal<string[]>([]);
  /** Gone out with a message whose turn is not saved yet, so the engine does not know. */
  readonly justSent = signal<string[]>([]);
  readonly #answer = signal<{ question: Question; recall: SourcedRecall } | undefined>(undefined);
  readonly #context: Context;
  #asking = false;
  #outdated = false;

  readonly #question = computed((): Question | undefined => {
    const [draft, scope] = [this.#context.draft.value, this.#context.scope.value];
    // A block in front of a slash command would turn it into plain text.
    if (!draft || !scope || draft.startsWith("/")) return undefined;
    return { draft, scope, exclude: [...this.takenOut.value, ...this.justSent.value] };
  });

  /** The last answer, which the strip keeps in view, dimmed, while a newer one is on its way. */
  readonly latest = computed(() => this.#question.value && this.#answer.value?.recall);

  /** The last answer, if it still holds for the draft as it is now. */
  readonly current = computed(() => {
    const [now, answer] = [this.#question.value, this.#answer.value];
    if (!now || answer?.question.scope !== now.scope || !nearlyIdentical(answer.question.draft, now.draft)) {
      return undefined;
    }
    return answer.recall.items.some(({ id }) => now.exclude.includes(id)) ? undefined : answer.recall;
  });

  readonly stop: () => void;

  constructor(context: Context) {
    this.#context = context;
    this.stop = effect(() => {
      revision.value;
      if (this.#question.value) this.#recall();
      else this.#answer.value = undefined;
    });
  }

  /** No pause before asking, since Enter may come at once. One question is out at a time, and then the newest. */
  async #recall() {
    this.#outdated = true;
    if (this.#asking) return;
    this.#asking = true;
    for (let question = this.#question.peek(); question && this.#outdated; question = this.#question.peek()) {
      this.#outdated = false;
      const { draft, scope, exclude } = question;
      const { conversation, recent } = this.#context;
      const recall = await ask("recall", draft, { scope, conversation, exclude, recent: recent() });
      this.#answer.value = recall && this.#question.peek() && { question, recall };
    }
    this.#asking = false;
  }
}

function nearlyIdentical(one: string, other: string) {
  const [shorter, longer] = [Math.min(one.length, other.length), Math.max(one.length, other.length)];
  let [head, tail] = [0, 0];
  while (head < shorter && one[head] === other[head]) head++;
  while (head + tail < shorter && one.at(-1 - tail) === other.at(-1 - tail)) tail++;
  return longer - head - tail <= Math.min(DRIFT.characters, longer * DRIFT.share);
}

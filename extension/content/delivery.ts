// Checks what became of a send. Only the transcript knows whether the message went, and whether the block went with it.

import { effect, signal } from "@preact/signals-core";
import { say } from "./assets.ts";
import { holdsBlock } from "./block.ts";
import { promptBox } from "./composer.ts";
import { ask } from "./engine.ts";
import { lettersOf, quoted } from "./markdown.ts";
import { notify } from "./notices.ts";
import type { Item, Offer, RecallRequest } from "./offer.ts";
import { disownSent, placeEarlyFromNowOn, placesEarly } from "./placed.ts";
import type { PageMessage } from "./transcript.ts";
import { fill } from "./writing.ts";

/** The user pressed Enter or Send. */
export interface Attempt {
  draft: string;
  /** The user's last message at that moment. */
  after: PageMessage | undefined;
  /** What we put in front. */
  added: { block: string; items: Item[] } | undefined;
  /** What the engine had not answered yet. */
  unanswered: Pick<RecallRequest, "prompt" | "recent"> | undefined;
  wasPaused: boolean;
}

/** By either end alone, since the page draws marks and links in its own way and a block may be in front. */
export function isOutcome({ draft, after }: Attempt, { text, position }: PageMessage) {
  if (text === after?.text && position === after.position) return false;
  const [typed, shown] = [lettersOf(draft), lettersOf(text)];
  return shown.endsWith(typed.slice(-20)) || shown.includes(typed.slice(0, 20));
}

export class Delivery {
  readonly #offer: Offer;
  /** What a message should have carried and did not. */
  readonly missed = signal<string[]>([]);
  readonly #unanswered = signal<Attempt["unanswered"]>(undefined);
  #carried: string[] = [];
  /** The last message went without the block that we had put in. */
  wasDropped = false;
  readonly stop: () => void;

  constructor(offer: Offer) {
    this.#offer = offer;
    // The chat may have been held when the message went, and then the question waits for its scope.
    this.stop = effect(() => {
      const unanswered = this.#unanswered.value;
      const question = unanswered && offer.questionFor(unanswered.prompt);
      if (!question) return;
      this.#unanswered.value = undefined;
      this.#askLate({ ...question, ...unanswered });
    });
  }

  arrived({ added, unanswered }: Attempt, message: PageMessage) {
    const { sent, picked, armed, unconfirmed } = this.#offer;
    const { block = "", items = [] } = added ?? {};
    const [shown, lines, wasEarly] = [lettersOf(message.text), block.split("\n").map(lettersOf), placesEarly()];
    this.wasDropped = !shown.includes(lettersOf(block).slice(0, 40));
    // A page that reads its draft late may have sent the block before this one.
    const went = (_: Item, index: number) => !this.wasDropped && (!wasEarly || shown.includes(lines[index + 1] ?? ""));
    this.#carried = items.filter(went).map(({ id }) => id);
    disownSent(promptBox.value);
    for (const id of this.#carried) if (unconfirmed.delete(id)) ask("confirm", id);
    sent.value = [...sent.value, ...this.#carried];
    picked.value = this.#notCarried(picked.value);
    armed.value = false;
    this.#unanswered.value = unanswered;
    if (this.wasDropped && !wasEarly) {
      placeEarlyFromNowOn();
      notify({ text: say("placingEarly"), stays: true });
    }
    this.#offerAgain(items.filter(({ id }) => !this.#carried.includes(id)));
  }

  /** A send that fails puts its message back in the prompt box, block and all. */
  seeDraft(text: string) {
    if (this.#carried.length === 0 || !holdsBlock(text)) return;
    this.#offer.sent.value = this.#notCarried(this.#offer.sent.value);
    this.#carried = [];
  }

  #notCarried(ids: string[]) {
    return ids.filter((id) => !this.#carried.includes(id));
  }

  /** As if nothing had gone, or lesser memories would move up into the places of those that did. */
  async #askLate(question: RecallRequest) {
    const { sent, takenOut } = this.#offer;
    const late = await this.#offer.recall({ ...question, exclude: this.#notCarried(question.exclude) });
    if (late) this.#offerAgain(late.items.filter(({ id }) => ![...sent.value, ...takenOut.value].includes(id)));
  }

  #offerAgain(items: Item[]) {
    const ids = items.filter(({ kind, excerpt }) => kind || excerpt).map(({ id }) => id);
    if (ids.length > 0) {
      this.missed.value = [...this.missed.value, ...ids];
      this.#offer.pick(ids);
      notify({ text: say("late", ids.length) });
    }
    // A summary cannot be picked by its id: it comes only for a prompt that asks for one, and the next may not.
    const summaries = items.filter(({ id }) => !ids.includes(id)).map(({ text }) => quoted(text));
    if (summaries.length === 0) return;
    const action = { name: say("quote"), run: () => fill(`${summaries.join("\n\n")}\n\n`) };
    notify({ text: say("lateSummary"), actions: [action], stays: true });
  }
}

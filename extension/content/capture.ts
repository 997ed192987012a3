// Hands a chat's finished turns to the engine, with what only the page can tell: when each was said, and what it replaced.

import { effect, type ReadonlySignal } from "@preact/signals";
import { withLocalOffset } from "../../js/clock.ts";
import { ask } from "./engine.ts";
import { Settled } from "./settled.ts";
import type { Shown, Transcript } from "./transcript.ts";

/** The page first draws a chat from its cache, and changes a message's key just after a send. */
const SETTLE_MILLIS = 400;

interface Reading {
  title: string | undefined;
  runs: Shown[][];
}

export class Capture {
  readonly #conversation: string;
  readonly #reading = new Settled<Reading>(SETTLE_MILLIS, sameReading);
  /** Every message seen, with the time if we watched it being said. */
  readonly #witnessed = new Map<string, Date | null>();
  /** What the engine was last told stands in each place of the chat. */
  readonly #occupants = new Map<string, { text: string; id: string | undefined }>();
  readonly #stop: () => void;
  #live = false;

  constructor(conversation: string, scope: ReadonlySignal<string | undefined>, onSaved: () => void) {
    this.#conversation = conversation;
    this.#stop = effect(() => {
      const reading = this.#reading.believed.value;
      if (reading && scope.value) this.#save(reading, scope.value).then(onSaved);
    });
  }

  /** The next new turn is being said now, and is not an old one coming into view. */
  expectTurn() {
    this.#live = true;
  }

  see({ runs, answering }: Transcript, title: string | undefined) {
    const lastRun = runs.at(-1) ?? [];
    const lastTurn = lastRun.slice(lastRun.findLastIndex(({ role }) => role === "user"));
    const said = this.#live && !answering ? lastTurn.filter((message) => !this.#witnessed.has(identity(message))) : [];
    for (const message of runs.flat()) {
      if (!this.#witnessed.has(identity(message))) {
        this.#witnessed.set(identity(message), said.includes(message) ? new Date() : null);
      }
    }
    this.#live = answering || (this.#live && said.length === 0);
    this.#reading.see({ runs, title });
  }

  /** Saves what has not settled yet, because the user is leaving. */
  flush() {
    this.#reading.believeNow();
  }

  stop() {
    this.flush();
    this.#stop();
  }

  async #save({ runs, title }: Reading, scope: string) {
    await Promise.all(runs.map((run) => this.#saveRun(run, title, scope)));
  }

  async #saveRun(run: Shown[], title: string | undefined, scope: string) {
    const placed = run.map((message, index) => ({ ...message, place: `${message.position} ${run[index - 1]?.text}` }));
    const messages = placed.map((message) => {
      const { id, role, text, time, place } = message;
      const witnessed = this.#witnessed.get(identity(message));
      const before = this.#occupants.get(place);
      // Flipping between old versions also changes what stands in a place, but says nothing new.
      const replaces = witnessed && before && before.text !== text ? before.id : undefined;
      const at = time && !Number.isNaN(Date.parse(time)) ? new Date(time) : witnessed;
      return { id, role, text, at: at ? withLocalOffset(at) : null, replaces };
    });
    const saved = await ask("observe", { id: this.#conversation, title, scope, messages });
    if (!saved) return;
    for (const [index, { place, text }] of placed.entries()) {
      this.#occupants.set(place, { text, id: saved.messages[index] ?? undefined });
    }
  }
}

/** Short enough to look up on every change of the page, and a clash costs only a time. */
function identity({ position, role, text }: Shown) {
  return `${position} ${role} ${text.length} ${text.slice(0, 80)} ${text.slice(-80)}`;
}

function sameReading(one: Reading, other: Reading) {
  const [these, those] = [one.runs.flat(), other.runs.flat()];
  const same = ({ text, id, time }: Shown, twin?: Shown) => text === twin?.text && id === twin.id && time === twin.time;
  return one.title === other.title && these.length === those.length && these.every((it, at) => same(it, those[at]));
}

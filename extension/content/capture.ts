// Hands a chat's finished turns to the engine: once the page has settled, once the scope is known, and only what is new.

import { effect, type ReadonlySignal, signal, untracked } from "@preact/signals-core";
import { withLocalOffset } from "../../js/clock.ts";
import { say } from "./assets.ts";
import { Debounced } from "./debounced.ts";
import { ask } from "./engine.ts";
import { notify } from "./notices.ts";
import type { PageMessage, Transcript } from "./transcript.ts";
import { type TrackedMessage, Turns } from "./turns.ts";
import type { Withheld } from "./withheld.ts";

/** The page first draws a chat from its cache, and changes a message's key just after a send. */
const SETTLE_MILLIS = 400;
/** Saved messages that go along on each side of new ones. By them the engine tells one "ok" from another. */
const NEIGHBOURS = 50;

interface Reading {
  title: string | undefined;
  rows: TrackedMessage[];
}

interface Context {
  conversation: string;
  /** Undefined while the chat is held. */
  scope: ReadonlySignal<string | undefined>;
  paused: ReadonlySignal<boolean>;
  withheld: Withheld;
  /** A turn that we watched being said is on its way to the store. */
  onTurn(turn: TrackedMessage[], scope: string): void;
}

export class Capture {
  readonly #context: Context;
  readonly #turns = new Turns();
  readonly #reading = new Debounced<Reading>(SETTLE_MILLIS, sameReading, (reading) => {
    this.#turns.settle();
    this.#waiting.value = [...this.#waiting.peek(), reading];
  });
  readonly #waiting = signal<Reading[]>([]);
  /** What the engine has been given, with the id that it answered. */
  readonly #saved = new Map<string, string | undefined>();
  #savedAs: { scope: string; title: string | undefined } | undefined;
  #last: TrackedMessage[] = [];
  #left = false;
  readonly #stop: () => void;

  constructor(context: Context) {
    this.#context = context;
    this.#stop = effect(() => {
      const [waiting, scope, paused] = [this.#waiting.value, context.scope.value, context.paused.value];
      context.withheld.isAny.value;
      if (!paused && !scope) return;
      if (waiting.length > 0) this.#waiting.value = [];
      // With nothing waiting, the pause has ended, what it withheld is wanted, or the chat has moved.
      const readings = waiting.length > 0 ? waiting : [this.#reading.stable.peek()];
      if (scope && !paused) untracked(() => readings.map((reading) => reading && this.#save(reading, scope)));
      if (this.#left) this.#stop();
    });
  }

  see(transcript: Transcript, title: string | undefined, sent: boolean) {
    const places = new Set(transcript.rows.map(({ position }) => position));
    const scrolledAway = this.#reading.stable.peek() && this.#last.some(({ position }) => !places.has(position));
    // Neither a turn that the next one follows at once, nor rows that scroll past, get the time to settle.
    if (scrolledAway || (transcript.open && this.#last.at(-1)?.said)) this.flush();
    this.#last = this.#turns.see(transcript, sent);
    this.#reading.see({ rows: this.#last, title });
  }

  /** Keeps out what is not saved yet. A reply under way has no lasting text, and follows its message. */
  withhold({ rows, lastTurn, open }: Transcript) {
    const whole = open ? rows.slice(0, lastTurn + 1) : rows;
    this.#context.withheld.hold(whole.filter((row) => !this.#saved.has(identity(row))));
  }

  flush() {
    this.#reading.flush();
  }

  /** What still waits for the account goes on waiting. */
  stop() {
    this.flush();
    this.#left = true;
    if (this.#waiting.peek().length === 0) this.#stop();
  }

  #save({ rows: shown, title }: Reading, scope: string) {
    const rows = this.#context.withheld.allowed(shown);
    if (scope !== this.#savedAs?.scope) this.#saved.clear();
    const renamed = title !== undefined && title !== this.#savedAs?.title;
    this.#savedAs = { scope, title };
    const isNew = (row: PageMessage) => !this.#saved.has(identity(row));
    const turn = rows.filter((row) => row.said && isNew(row));
    const isDue = (row: PageMessage) => isNew(row) || (renamed && row === rows.at(-1));
    for (const run of runsOf(rows)) {
      const [first, last] = [run.findIndex(isDue), run.findLastIndex(isDue)];
      if (first >= 0) this.#observe(run.slice(Math.max(0, first - NEIGHBOURS), last + 1 + NEIGHBOURS), title, scope);
    }
    if (turn.length > 0) this.#context.onTurn(turn, scope);
  }

  async #observe(run: TrackedMessage[], title: string | undefined, scope: string) {
    const messages = run.map((row) => {
      const { id, role, text, said } = row;
      const [at, old] = [timeOf(row), said?.replaces];
      const replaces = old && (this.#saved.get(identity(old)) ?? old.id);
      return { id, role, text, at: at ? withLocalOffset(at) : null, replaces };
    });
    const keys = run.map(identity);
    for (const key of keys) this.#saved.set(key, this.#saved.get(key));
    const saved = await ask("observe", { id: this.#context.conversation, title, scope, messages });
    if (saved?.offRecord) notify({ text: say("offRecord") });
    for (const [index, key] of keys.entries()) {
      if (saved) this.#saved.set(key, saved.messages[index] ?? undefined);
      else this.#saved.delete(key);
    }
  }
}

/** Undefined for an old message on a page that shows no times. */
export function timeOf({ time, said }: TrackedMessage) {
  return time && !Number.isNaN(Date.parse(time)) ? new Date(time) : said?.at;
}

/** The stretches of messages that follow one another in the chat. */
function runsOf(rows: TrackedMessage[]) {
  const runs: TrackedMessage[][] = [];
  for (const row of rows) {
    const run = runs.at(-1);
    if (run?.at(-1)?.position === row.position - 1) run.push(row);
    else runs.push([row]);
  }
  return runs;
}

function identity({ position, id, time, text }: PageMessage) {
  return `${position} ${id} ${time} ${text}`;
}

function sameReading(one: Reading, other: Reading) {
  const same = ({ text, id, time }: PageMessage, twin?: PageMessage) =>
    text === twin?.text && id === twin.id && time === twin.time;
  const { rows, title } = other;
  return one.title === title && one.rows.length === rows.length && one.rows.every((row, at) => same(row, rows[at]));
}

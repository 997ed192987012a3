// What only the page can tell of a turn: that it was said just now, and what an edit or a retry replaced.

import type { PageMessage, Transcript } from "./transcript.ts";

export interface TrackedMessage extends PageMessage {
  /** Set if we watched it being said. */
  said?: { at: Date; replaces: PageMessage | undefined };
}

export class Turns {
  /** What stood in each place before the turn under way. A row that is being edited is not on the page, but is here. */
  readonly #before = new Map<number, PageMessage>();
  #lastPlace: number | undefined;
  /** The user's message of the turn under way, as it first showed. */
  #asked: PageMessage | undefined;
  #ended: { text: string; at: Date; replaced: (PageMessage | undefined)[] } | undefined;
  /** The places of a turn that we never saw end, since a queued message followed it at once. */
  #overtaken: { from: number; to: number; at: Date } | undefined;

  /** `sent` says that the last message is new, which the page may show before it shows that Claude is answering. */
  see(transcript: Transcript, sent: boolean): TrackedMessage[] {
    const [asked, next] = [this.#asked, transcript.rows[transcript.lastTurn]];
    const isAsked = ({ position, text }: PageMessage) => position === asked?.position && text === asked.text;
    if (asked && next && next.position > asked.position && transcript.rows.some(isAsked)) {
      this.#overtaken = { from: asked.position, to: next.position, at: new Date() };
      this.#asked = next;
    }
    const { from = 0, to = 0, at = new Date() } = this.#overtaken ?? {};
    const stamp = (row: PageMessage) =>
      row.position >= from && row.position < to ? { ...row, said: { at, replaces: undefined } } : row;
    return this.#witness(transcript, sent).map(stamp);
  }

  #witness({ rows, lastTurn, answering, open }: Transcript, sent: boolean): TrackedMessage[] {
    const turn = rows.slice(lastTurn);
    if (sent || answering) {
      this.#ended = undefined;
      if (sent || turn[0]?.text !== this.#asked?.text) this.#asked = turn[0];
    }
    if (open) return rows.slice(0, lastTurn);
    if (this.#asked) this.#end(this.#asked, turn);
    this.#remember(rows);
    const ended = this.#ended;
    if (!ended || ended.text !== turn[0]?.text) return rows;

    // A retry leaves the user's message as it was, and a failed one the reply too.
    const firstNew = turn.findIndex(({ text }, index) => text !== ended.replaced[index]?.text);
    const stamp = (row: PageMessage, index: number) =>
      firstNew < 0 || index < firstNew ? row : { ...row, said: { at: ended.at, replaces: ended.replaced[index] } };
    return [...rows.slice(0, lastTurn), ...turn.map(stamp)];
  }

  /** The last turn is saved, and another version that comes into its place is an old one. */
  settle() {
    this.#ended = this.#overtaken = undefined;
  }

  #end(asked: PageMessage, turn: PageMessage[]) {
    this.#asked = undefined;
    // Older rows that loaded meanwhile have moved it down. A refused message has left the one before it last.
    const moved = (turn[0]?.position ?? -Infinity) - asked.position;
    if (turn[0]?.text !== asked.text || moved < 0) return;
    const replaced = turn.map(({ position }) => this.#before.get(position - moved));
    this.#ended = { text: asked.text, at: new Date(), replaced };
  }

  #remember(rows: PageMessage[]) {
    if (rows.at(-1)?.position !== this.#lastPlace) this.#before.clear();
    this.#lastPlace = rows.at(-1)?.position;
    for (const row of rows) this.#before.set(row.position, row);
  }
}

// What a chat showed during its pause stays unsaved when the pause ends, until the user says otherwise.

import { computed } from "@preact/signals-core";
import { type KeptList, keptList } from "./chat-list.ts";
import type { Route } from "./route.ts";
import type { PageMessage } from "./transcript.ts";
import type { TrackedMessage } from "./turns.ts";

/** Not every page has ids, and a hash of the words would give a short secret away. This knows only their lengths. */
function markOf({ role, text }: PageMessage) {
  let hash = 0;
  for (const character of role + text.charAt(0) + text.replace(/[\p{L}\p{N}]/gu, "x")) {
    hash = (Math.imul(hash, 31) + character.charCodeAt(0)) >>> 0;
  }
  return hash.toString(36);
}

export class Withheld {
  readonly #marks: KeptList;
  /** What we watched the user send outside a pause, which may share its mark with another message. */
  readonly #free = new Set<string>();
  readonly isAny = computed(() => this.#marks.value.length > 0);

  constructor(route: Route) {
    this.#marks = keptList("withheld", route);
  }

  hold(rows: PageMessage[]) {
    this.#free.clear();
    this.#marks.add(rows.map(markOf));
  }

  free({ text }: PageMessage) {
    this.#free.add(text);
  }

  release() {
    this.#marks.remove(this.#marks.value);
  }

  /** The rows that may be saved. A reply goes as its message does, even one that ends after the pause. */
  allowed(rows: TrackedMessage[]) {
    if (!this.isAny.peek()) return rows;
    const [marks, held] = [new Set(this.#marks.value), new Set<PageMessage>()];
    let turn: "held" | "free" | undefined;
    for (const [index, row] of rows.entries()) {
      const isMarked = marks.has(markOf(row));
      if (row.role === "user") turn = row.said && this.#free.has(row.text) ? "free" : isMarked ? "held" : undefined;
      else if (rows[index - 1]?.position !== row.position - 1) turn = undefined;
      if (turn ? turn === "held" : isMarked) held.add(row);
    }
    this.#marks.add([...held].map(markOf));
    return rows.filter((row) => !held.has(row));
  }
}

export interface Change {
  /** "records": memories, chats or settings may have changed. "progress": only `backlog` has. */
  type: "records" | "progress";
}

/** Those who follow a store's changes. */
export class Listeners {
  readonly #all = new Set<(change: Change) => void>();
  readonly #onAnybody: () => void;

  /** `onAnybody` is called when `anybody` may have changed. */
  constructor(onAnybody: () => void) {
    this.#onAnybody = onAnybody;
  }

  get anybody(): boolean {
    return this.#all.size > 0;
  }

  add(listener: (change: Change) => void): () => void {
    // In a task of its own, so that what it throws is reported as the caller's, and stops no other listener.
    const tell = (change: Change) => queueMicrotask(() => this.#all.has(tell) && listener(change));
    this.#all.add(tell);
    this.#onAnybody();
    return () => {
      this.#all.delete(tell);
      this.#onAnybody();
    };
  }

  tell(change: Change): void {
    for (const tell of this.#all) tell(change);
  }
}

import { signal } from "@preact/signals-core";

/** A value read from the page, accepted only once it has stayed the same for a while. */
export class Debounced<T> {
  readonly stable = signal<T | undefined>(undefined);
  #latest: T | undefined;
  #timer: ReturnType<typeof setTimeout> | undefined;
  readonly #millis: number;
  readonly #same: (one: T, other: T) => boolean;
  readonly #onStable: ((value: T) => void) | undefined;

  constructor(millis: number, same: (one: T, other: T) => boolean = Object.is, onStable?: (value: T) => void) {
    this.#millis = millis;
    this.#same = same;
    this.#onStable = onStable;
  }

  /** Undefined means that the page does not say just now: it stops the wait, and the last stable value stands. */
  see(value: T | undefined) {
    if (value !== undefined && this.#latest !== undefined && this.#same(value, this.#latest)) return;
    this.#latest = value;
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.flush(), this.#millis);
  }

  flush() {
    if (this.#latest === undefined || this.#latest === this.stable.peek()) return;
    this.stable.value = this.#latest;
    this.#onStable?.(this.#latest);
  }
}

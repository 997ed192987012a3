import { signal } from "@preact/signals-core";

/** A value read from the page, believed only once it has stayed the same for a while. */
export class Settled<T> {
  readonly believed = signal<T | undefined>(undefined);
  #latest: T | undefined;
  #timer: ReturnType<typeof setTimeout> | undefined;
  readonly #millis: number;
  readonly #same: (one: T, other: T) => boolean;
  readonly #onBelieved: ((value: T) => void) | undefined;

  constructor(millis: number, same: (one: T, other: T) => boolean = Object.is, onBelieved?: (value: T) => void) {
    this.#millis = millis;
    this.#same = same;
    this.#onBelieved = onBelieved;
  }

  /** Undefined means that the page does not say just now: it stops the wait, and what was believed stands. */
  see(value: T | undefined) {
    if (value !== undefined && this.#latest !== undefined && this.#same(value, this.#latest)) return;
    this.#latest = value;
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.believeNow(), this.#millis);
  }

  believeNow() {
    if (this.#latest === undefined || this.#latest === this.believed.peek()) return;
    this.believed.value = this.#latest;
    this.#onBelieved?.(this.#latest);
  }
}

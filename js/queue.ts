import { haltOnTrap } from "./errors.ts";

/** Runs tasks one at a time, as the engine requires. Whatever a person waits for goes before background work. */
export class Queue {
  readonly #urgent: (() => Promise<void>)[] = [];
  readonly #background: (() => Promise<void>)[] = [];
  #running = false;

  urgent<T>(task: () => T | Promise<T>): Promise<T> {
    return this.#add(this.#urgent, task);
  }

  /** Lets the event loop turn first: with a synchronous store, nothing else would get a word in. */
  async background<T>(task: () => T | Promise<T>): Promise<T> {
    await nextTurn();
    return this.#add(this.#background, task);
  }

  #add<T>(lane: (() => Promise<void>)[], task: () => T | Promise<T>): Promise<T> {
    return new Promise((resolve, reject) => {
      lane.push(() => Promise.resolve().then(task).catch(haltOnTrap).then(resolve, reject));
      if (!this.#running) void this.#drain();
    });
  }

  async #drain(): Promise<void> {
    this.#running = true;
    while (this.#urgent.length + this.#background.length > 0) {
      await (this.#urgent.shift() ?? this.#background.shift())?.();
    }
    this.#running = false;
  }
}

/** Unlike a timer, a message is not delayed by 4 ms, or by a second in a hidden tab. */
function nextTurn(): Promise<void> {
  const { port1, port2 } = new MessageChannel();
  return new Promise((resolve) => {
    port1.addEventListener("message", () => {
      port1.close();
      resolve();
    });
    port1.start();
    port2.postMessage(null);
  });
}

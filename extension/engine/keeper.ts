// Keeps the one engine: opens it on first use, and notices when it has crashed or hangs.

import { type Aforesaid, open } from "../../js/index.ts";
import { describeFailure } from "../../ui/library.ts";

/** A call that takes milliseconds and has no answer after this long will never have one. */
const HUNG_MILLIS = 60_000;

type Call<T> = (engine: Aforesaid) => Promise<T>;

/** What the document that hosts the engine does for it. */
export interface Surroundings {
  /** Ends the document, and with it every worker and port. Clients then start another, and ask again. */
  restart(): void;
  /** Keeps the document loaded until this settles. */
  stayFor?(work: Promise<unknown>): void;
}

export class Keeper {
  readonly #surroundings: Surroundings;
  readonly #onChange: () => void;
  #opening: Promise<Aforesaid> | undefined;
  #longCalls = 0;

  constructor(surroundings: Surroundings, onChange: () => void) {
    this.#surroundings = surroundings;
    this.#onChange = onChange;
  }

  /** A failure to open reaches whoever asked, and the next call tries again. */
  use<T>(call: Call<T>): Promise<T> {
    const answer = this.#engine().then((engine) => call(engine).catch((error) => this.#afterFailure(engine, error)));
    this.#surroundings.stayFor?.(answer);
    return answer;
  }

  /** For a call that is always quick, so that silence means a dead worker. */
  useBriefly<T>(call: Call<T>): Promise<T> {
    return this.use((engine) => {
      const watch = setInterval(() => this.#longCalls === 0 && this.#surroundings.restart(), HUNG_MILLIS);
      return call(engine).finally(() => clearInterval(watch));
    });
  }

  /** For a call that may rightly keep the others waiting, as the export of a large store does. */
  useAtLength<T>(call: Call<T>): Promise<T> {
    this.#longCalls++;
    return this.use(call).finally(() => this.#longCalls--);
  }

  /** Tells of a write, and again when the background work that follows from it is done. */
  readonly wrote = () => {
    this.#onChange();
    this.use((engine) => engine.idle()).then(this.#onChange, this.#onChange);
  };

  #engine() {
    if (!this.#opening) {
      this.#opening = open();
      this.#opening.then(
        () => this.use((engine) => engine.ready()).then(this.wrote, this.#onChange),
        () => {
          this.#opening = undefined;
        },
      );
    }
    return this.#opening;
  }

  /** A fault in one call is its caller's to show. If the engine then answers nothing at all, it has crashed. */
  async #afterFailure(engine: Aforesaid, error: unknown): Promise<never> {
    const isFault = (error: unknown) => describeFailure(error).code === "internal";
    if (!isFault(error) || !(await engine.backlog().then(() => false, isFault))) throw error;
    this.#surroundings.restart();
    // The caller hears the port close instead, which makes it ask again.
    return new Promise(() => {});
  }
}

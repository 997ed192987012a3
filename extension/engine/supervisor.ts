// Supervises the one engine: opens it on first use, and notices when it hangs. A worker that crashes is replaced by `open`.

import { type Aforesaid, type Change, open } from "../../js/index.ts";
import { describeFailure } from "../../ui/library.ts";
import { keepInSync } from "../sync/host.ts";

/** A call that takes milliseconds and has no answer after this long will never have one. */
const HUNG_MILLIS = 60_000;

type Call<T> = (engine: Aforesaid) => Promise<T>;

/** What the document that hosts the engine does for it. */
export interface HostDocument {
  /** Ends the document, and with it every worker and port. Clients then start another, and ask again. */
  restart(): void;
  /** Keeps the document loaded until this settles, and for a while after. */
  keepAlive?(work?: Promise<unknown>): void;
  /** The library has changed the store, so a backup may be due. */
  written(isImport: boolean): void;
}

export class Supervisor {
  readonly #host: HostDocument;
  readonly #onChange: (change: Change) => void;
  #opening: Promise<Aforesaid> | undefined;
  #longCalls = 0;

  constructor(host: HostDocument, onChange: (change: Change) => void) {
    this.#host = host;
    this.#onChange = onChange;
  }

  /** A failure to open reaches whoever asked, and the next call tries again. */
  run<T>(call: Call<T>): Promise<T> {
    this.#opening ??= this.#open().catch((error) => {
      this.#opening = undefined;
      throw error;
    });
    const answer = this.#opening.then(call);
    this.#host.keepAlive?.(answer);
    return answer;
  }

  /** For a call that is safe to repeat and always quick, so that silence means a dead worker. */
  runShort<T>(call: Call<T>): Promise<T> {
    return this.run(async (engine) => {
      const watch = setInterval(() => this.#longCalls === 0 && this.#host.restart(), HUNG_MILLIS);
      try {
        return await call(engine);
      } catch (error) {
        // A crash fails every call under way, whichever caused it.
        if (describeFailure(error).code !== "internal") throw error;
        return await call(engine);
      } finally {
        clearInterval(watch);
      }
    });
  }

  /** For a call that may rightly keep the others waiting, as the export of a large store does. */
  runLong<T>(call: Call<T>): Promise<T> {
    this.#longCalls++;
    return this.run(call).finally(() => this.#longCalls--);
  }

  async #open() {
    const engine = await open();
    keepInSync(engine);
    engine.onChange((change) => {
      this.#host.keepAlive?.();
      this.#onChange(change);
    });
    // Until the model is up, answers come from keywords alone. If it fails, those who ask again find out.
    const answersDiffer = () => this.#onChange({ type: "records" });
    engine.ready().then(answersDiffer, answersDiffer);
    return engine;
  }
}

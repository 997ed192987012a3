// The caller's side of a store: it starts the thread that owns it, and replaces that thread when it crashes.

import { type Aforesaid, createApi } from "./api.ts";
import { Listeners } from "./changes.ts";
import { Crash, type CrashHistory, type CrashReport, JobCrash } from "./crashes.ts";
import { AforesaidError } from "./errors.ts";
import type { Owner } from "./owner.ts";
import type { LoadProgress } from "./pack.ts";
import { connect, type Thread } from "./rpc.ts";
import type { Opener, Opening, OwnerEvents } from "./serving.ts";

export interface OwnerThread extends Thread {
  /** In Node, says whether the process should wait for this thread. */
  keepAlive?(busy: boolean): void;
  /** Ends the thread, even if other stores share it. */
  kill(): void;
}

type Call = (method: string, ...args: unknown[]) => Promise<unknown>;

/** These hold nothing on the thread between calls, so if a job crashed it before their turn, the next one can answer. */
const REPEATABLE: string[] = ["call", "embed", "ready", "idle"] satisfies (keyof Owner)[];

class Supervisor {
  readonly listeners = new Listeners(() => void this.#session?.then((call) => this.#watch(call), ignore));
  readonly #spawn: () => OwnerThread;
  readonly #opening: Opening;
  #onProgress: ((progress: LoadProgress) => void) | undefined;
  #session: Promise<Call> | undefined;
  #end: (error: Error) => void = ignore;
  #crashes: CrashHistory | undefined;
  /** A loss that no call has been told of. */
  #untold: Crash | undefined;
  #closing = false;

  constructor(spawn: () => OwnerThread, opening: Opening, onProgress?: (progress: LoadProgress) => void) {
    this.#spawn = spawn;
    this.#opening = opening;
    this.#onProgress = onProgress;
  }

  started(): Promise<Call> {
    this.#session ??= this.#start();
    return this.#session;
  }

  async call(method: string, args: unknown[]): Promise<unknown> {
    if (method === "close") return this.#close();
    const untold = this.#untold;
    this.#untold = undefined;
    if (untold) throw untold;
    if (this.#closing && !this.#session) throw closed();
    try {
      return await (await this.started())(method, ...args);
    } catch (error) {
      if (error instanceof JobCrash && REPEATABLE.includes(method)) return this.call(method, args);
      throw error;
    }
  }

  async #close(): Promise<void> {
    this.#closing = true;
    try {
      await (await this.#session)?.("close");
    } catch (error) {
      if (!(error instanceof Crash)) throw error;
    }
  }

  release(): void {
    this.#session = undefined;
    this.#end(closed());
  }

  async #start(): Promise<Call> {
    const thread = this.#spawn();
    let [calls, working, answered] = [0, false, false];
    const keepAlive = () => thread.keepAlive?.(calls > 0 || working);
    let failure: Error | undefined;
    const events: OwnerEvents = {
      loaded: (progress) => queueMicrotask(() => this.#onProgress?.(progress)),
      changed: (change) => this.listeners.tell(change),
      working(now) {
        working = now;
        keepAlive();
      },
      crashed: (cause, report) => {
        if (failure) return;
        failure = this.#crashed(cause, report, calls > 0);
        thread.kill();
        end(failure);
        // Listeners and background work need a thread too. One that never answered would only crash again.
        if (!this.#closing && (answered || report?.inJob)) this.started().catch(ignore);
      },
    };
    const { remote, end } = connect<Record<string, (...args: unknown[]) => unknown>>(thread, events);
    this.#end = (error) => {
      failure ??= error;
      end(error);
    };
    thread.onCrash(events.crashed);

    const send: Call = async (method, ...args) => {
      if (failure) throw failure;
      calls++;
      keepAlive();
      try {
        return await remote[method]?.(...args);
      } finally {
        calls--;
        keepAlive();
      }
    };
    try {
      const opening: Parameters<Opener["open"]> = [{ ...this.#opening, crashes: this.#crashes }];
      await send("open", ...opening);
    } catch (error) {
      if (!failure) this.release();
      throw error;
    }
    if (this.listeners.anybody) this.#watch(send);
    return async (method, ...args) => {
      const answer = await send(method, ...args);
      answered = true;
      return answer;
    };
  }

  #crashed(cause: string, report: CrashReport | undefined, awaited: boolean): Crash {
    this.#session = undefined;
    this.#onProgress = undefined;
    if (this.#opening.store === ":memory:") {
      const crash = new Crash(`${cause}. The store was in RAM, so it is now empty`);
      if (!awaited) this.#untold = crash;
      return crash;
    }
    if (report) this.#crashes = report.history;
    if (report?.inJob || !awaited) console.warn(`Aforesaid's engine crashed, and is started afresh: ${cause}`);
    return report?.inJob ? new JobCrash(cause) : new Crash(cause);
  }

  #watch(call: Call): void {
    call("watch", this.listeners.anybody).catch(ignore);
  }
}

function ignore(): void {}
const closed = () => new AforesaidError("closed", "this store has been closed");

/** Opens a store on a thread from `spawn`. `settle` runs on the owner before the caller gets it. */
export async function supervise(
  spawn: () => OwnerThread,
  opening: Opening,
  onProgress: ((progress: LoadProgress) => void) | undefined,
  settle: (owner: Owner) => unknown,
): Promise<Aforesaid> {
  const supervisor = new Supervisor(spawn, opening, onProgress);
  const owner = new Proxy({} as Owner, {
    get:
      (_, method: string) =>
      (...args: unknown[]) =>
        supervisor.call(method, args),
  });
  const memory = createApi(owner, supervisor.listeners, () => supervisor.release());
  try {
    await supervisor.started();
    await settle(owner);
    return memory;
  } catch (error) {
    await memory.close().catch(ignore);
    throw AforesaidError.from(error);
  }
}

import { now } from "./clock.ts";
import type { Pool } from "./pool.ts";
import type { Queue } from "./queue.ts";
import type { Engine } from "./wasm/aforesaid.js";

/** Few enough that choosing a job, or storing it, is a short slice of the owner's time. */
const TEXTS_A_WORKER = 16;
/** The next turn of a chat usually comes within this time, and would start the workers again. */
const KEEP_WORKERS_MILLIS = 60_000;

/** Runs the engine's jobs until none is left. The workers embed, so the owner stays free for recalls. */
export class Background {
  readonly #engine: Engine;
  readonly #queue: Queue;
  readonly #pool: Pool;
  #running: Promise<void> | undefined;
  #woken = false;
  #holds: Promise<unknown> = Promise.resolve();
  #stopped = false;
  #release: ReturnType<typeof setTimeout> | undefined;

  constructor(engine: Engine, queue: Queue, pool: Pool) {
    this.#engine = engine;
    this.#queue = queue;
    this.#pool = pool;
  }

  /** Looks for work, and resolves when there is none. After a failure, the next call tries again. */
  run(): Promise<void> {
    this.#woken = true;
    this.#running ??= this.#work().finally(() => {
      this.#release = setTimeout(() => this.#pool.stop(), KEEP_WORKERS_MILLIS);
      // In Node, waiting to release the workers must not keep the process alive.
      Object(this.#release).unref?.();
    });
    return this.#running;
  }

  /** Starts no job until `other` settles. */
  holdFor(other: Promise<unknown>): void {
    this.#holds = Promise.allSettled([this.#holds, other]);
  }

  async stop(): Promise<void> {
    this.#stopped = true;
    this.#pool.stop();
    await this.#running?.catch(() => {});
    clearTimeout(this.#release);
  }

  async #work(): Promise<void> {
    clearTimeout(this.#release);
    try {
      while (this.#woken && !this.#stopped) {
        await this.#holds;
        this.#woken = false;
        if (await this.#step()) this.#woken = true;
      }
    } catch (error) {
      this.#pool.stop();
      if (!this.#stopped) throw error;
    } finally {
      this.#running = undefined;
    }
  }

  async #step(): Promise<boolean> {
    const job = await this.#queue.background(() => this.#engine.nextJob(TEXTS_A_WORKER * this.#pool.size, now()));
    if (!job || this.#stopped) return false;
    const vectors = await this.#pool.embed(job.texts, job.budget);
    const flat = new Float32Array(vectors.length * (vectors[0]?.length ?? 0));
    for (const [index, vector] of vectors.entries()) flat.set(vector, index * vector.length);
    await this.#queue.background(() => this.#engine.finishJob(job, flat, now()));
    return true;
  }
}

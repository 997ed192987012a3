import { now } from "./clock.ts";
import type { CrashHistory, CrashReport } from "./crashes.ts";
import { AforesaidError, haltOnTrap } from "./errors.ts";
import type { Pool } from "./pool.ts";
import type { Queue } from "./queue.ts";
import type { Engine } from "./wasm/aforesaid.js";

/** Few enough that choosing a job, or storing it, is a short slice of the owner's time. */
const TEXTS_A_WORKER = 16;
/** The next turn of a chat usually comes within this time, and would start the workers again. */
const KEEP_WORKERS_MILLIS = 60_000;
/** A fault that outlasts this many items is not the items' own. */
const MOST_SET_ASIDE = 3;

export interface JobContext {
  engine: Engine;
  queue: Queue;
  /** Runs `work` once no other tab or process is running work of that name on this store. */
  alone<T>(name: string, work: () => Promise<T>): Promise<T>;
  closing: AbortSignal;
}

/** Repeats `step` until it has nothing to do, and nobody has asked again meanwhile. */
class RepeatingTask {
  readonly #step: () => Promise<void>;
  #asked = false;
  running: Promise<void> | undefined;

  constructor(step: () => Promise<void>) {
    this.#step = step;
  }

  run(): Promise<void> {
    this.#asked = true;
    this.running ??= this.#repeat();
    return this.running;
  }

  async #repeat(): Promise<void> {
    try {
      while (this.#asked) {
        this.#asked = false;
        await this.#step();
      }
    } finally {
      this.running = undefined;
    }
  }
}

/** Runs the engine's jobs until none is left. The workers embed, so the owner stays free for recalls. */
export class Background {
  readonly #context: JobContext;
  readonly #jobs = new RepeatingTask(() => this.#drain());
  readonly #followUps: RepeatingTask[] = [];
  #pool: Pool | undefined;
  #holds: Promise<unknown> = Promise.resolve();
  #release: ReturnType<typeof setTimeout> | undefined;
  #crashes: CrashHistory | undefined;
  /** How many jobs are yet to be of one item each, so that the item behind a crash is found. */
  #singly = 0;
  #inEngine = false;

  constructor(context: JobContext, crashes?: CrashHistory) {
    this.#context = context;
    this.#crashes = crashes;
  }

  /** Jobs can run from now on. */
  usePool(pool: Pool): void {
    this.#pool = pool;
    if (this.#crashes) this.#singly = TEXTS_A_WORKER * pool.size;
  }

  /** Has `task` run whenever the jobs have run out. They never wait for it, and `run` does. */
  after(task: () => Promise<void>): void {
    this.#followUps.push(new RepeatingTask(task));
  }

  /** Looks for work, and resolves when there is none. After a failure, the next call tries again. */
  async run(): Promise<void> {
    do {
      await this.#jobs.run();
      if (!this.#context.closing.aborted) await Promise.all(this.#followUps.map((task) => task.run()));
    } while (this.#jobs.running);
  }

  /** Starts no job until `other` settles. */
  holdFor(other: Promise<unknown>): void {
    this.#holds = Promise.allSettled([this.#holds, other]);
  }

  /** Whether a job caused the crash that has just happened, and what the next thread should know. */
  crashReport(cause: string): CrashReport {
    if (!this.#inEngine) return { inJob: false, history: this.#crashes };
    const single = this.#singly > 0;
    return {
      inJob: true,
      history: { cause, count: single ? (this.#crashes?.count ?? 1) + 1 : 1, isNextAtFault: single },
    };
  }

  /** Call it once the store is closing. */
  async stop(): Promise<void> {
    this.#pool?.stop();
    await this.#jobs.running?.catch(() => {});
    clearTimeout(this.#release);
  }

  async #drain(): Promise<void> {
    const { alone, closing } = this.#context;
    const pool = this.#pool;
    if (!pool || closing.aborted) return;
    clearTimeout(this.#release);
    try {
      await alone("jobs", async () => {
        do await this.#holds;
        while (!closing.aborted && (await this.#step(pool)));
      });
      this.#release = setTimeout(() => pool.stop(), KEEP_WORKERS_MILLIS);
    } catch (error) {
      pool.stop();
      if (!closing.aborted) throw error;
    }
  }

  async #step(pool: Pool): Promise<boolean> {
    const { engine, closing } = this.#context;
    if (this.#crashes && this.#crashes.count > 1 + MOST_SET_ASIDE) {
      throw new AforesaidError("internal", `background work keeps crashing, and has stopped: ${this.#crashes.cause}`);
    }
    if (this.#crashes?.isNextAtFault) {
      await this.#slice(() => engine.setAside(now()));
      this.#crashes.isNextAtFault = false;
    }
    const next = await this.#slice(async () => {
      const job = await engine.nextJob(this.#singly > 0 ? 1 : TEXTS_A_WORKER * pool.size, now());
      return job && { job, texts: job.texts, windows: job.windows, pairs: job.pairs };
    });
    if (!next || closing.aborted) return false;
    const vectors = endToEnd(await pool.embed(next.texts, next.job.budget, next.job.forHelp));
    const judgements = await pool.read(next.windows);
    const comparisons = endToEnd(await pool.compare(next.pairs));
    await this.#slice(() => engine.finishJob(next.job, vectors, judgements, comparisons, now()));
    this.#crashes = undefined;
    this.#singly = Math.max(0, this.#singly - 1);
    return true;
  }

  #slice<T>(task: () => Promise<T>): Promise<T> {
    return this.#context.queue.background(async () => {
      this.#inEngine = true;
      try {
        return await task().catch(haltOnTrap);
      } finally {
        this.#inEngine = false;
      }
    });
  }
}

/** The rows are equally long. */
function endToEnd(rows: Float32Array[]): Float32Array {
  const flat = new Float32Array(rows.length * (rows[0]?.length ?? 0));
  for (const [index, row] of rows.entries()) flat.set(row, index * row.length);
  return flat;
}

import { Crash } from "./crashes.ts";
import type { Embedder } from "./embedding.ts";
import { AforesaidError } from "./errors.ts";
import { type Connection, connect, type Thread } from "./rpc.ts";

/** Each worker holds a copy of the model, so one is worth starting only for this many texts. */
const TEXTS_A_WORKER = 8;
const MOST_WORKERS = 4;

type Task = (worker: Connection<Embedder>["remote"], text: string) => Promise<Float32Array>;

/** Stateless workers that embed and read in bulk, started when needed. */
export class Pool {
  readonly #workers = new Map<number, Connection<Embedder>>();
  readonly #spawn: () => Thread;
  readonly #setUp: Parameters<Embedder["load"]>;
  readonly size: number;

  constructor(cores: number, spawn: () => Thread, ...setUp: Parameters<Embedder["load"]>) {
    this.size = Math.max(1, Math.min(cores, MOST_WORKERS));
    this.#spawn = spawn;
    this.#setUp = setUp;
  }

  embed(texts: string[], budget: number, forHelp: boolean): Promise<Float32Array[]> {
    return this.#each(texts, (worker, text) => worker.embed(text, budget, forHelp));
  }

  read(windows: string[]): Promise<Float32Array[]> {
    return this.#each(windows, (worker, window) => worker.read(window));
  }

  compare(pairs: string[]): Promise<Float32Array[]> {
    return this.#each(pairs, (worker, pair) => worker.compare(pair));
  }

  /** Frees the workers' memory. The next call starts them again. */
  stop(): void {
    for (const worker of this.#workers.values()) worker.end(new AforesaidError("closed", "the workers were stopped"));
    this.#workers.clear();
  }

  async #each(texts: string[], task: Task): Promise<Float32Array[]> {
    const results: Float32Array[] = [];
    const waiting = texts.entries();
    const wanted = Math.min(this.size, Math.ceil(texts.length / TEXTS_A_WORKER));
    const work = async (_: unknown, index: number) => {
      for (const [position, text] of waiting) {
        // A text that is set aside gets the result of no text, and is still found by keyword.
        results[position] = await this.#first(index, [text, text, ""], task);
      }
    };
    await Promise.all(Array.from({ length: wanted }, work));
    return results;
  }

  /** The result of the first of `attempts` that the worker survives. */
  async #first(index: number, [text = "", ...attempts]: string[], task: Task): Promise<Float32Array> {
    const { remote } = this.#workers.get(index) ?? (await this.#start(index));
    try {
      return await task(remote, text);
    } catch (error) {
      if (!(error instanceof Crash) || attempts.length === 0) throw error;
      return this.#first(index, attempts, task);
    }
  }

  async #start(index: number) {
    const thread = this.#spawn();
    const worker = connect<Embedder>(thread);
    thread.onCrash((cause) => {
      if (this.#workers.get(index) === worker) this.#workers.delete(index);
      worker.end(new Crash(cause));
    });
    this.#workers.set(index, worker);
    await worker.remote.load(...this.#setUp);
    return worker;
  }
}

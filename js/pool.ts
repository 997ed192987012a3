import type { Embedder } from "./embedding.ts";
import { AforesaidError } from "./errors.ts";
import { type Connection, Crash, connect, type Thread } from "./rpc.ts";

/** Each worker holds a copy of the model, so one is worth starting only for this many texts. */
const TEXTS_A_WORKER = 8;
const MOST_WORKERS = 4;

/** Stateless workers that embed in bulk, started when needed. */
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

  async embed(texts: string[], budget: number): Promise<Float32Array[]> {
    const vectors: Float32Array[] = [];
    const waiting = texts.entries();
    const wanted = Math.min(this.size, Math.ceil(texts.length / TEXTS_A_WORKER));
    const work = async (_: unknown, index: number) => {
      for (const [position, text] of waiting) {
        // A text that crashes two workers gets the vector of no text, and is still found by keyword.
        vectors[position] = await this.#embedFirst(index, [text, text, ""], budget);
      }
    };
    await Promise.all(Array.from({ length: wanted }, work));
    return vectors;
  }

  /** Frees the workers' memory. The next `embed` starts them again. */
  stop(): void {
    for (const worker of this.#workers.values()) worker.end(new AforesaidError("closed", "the workers were stopped"));
    this.#workers.clear();
  }

  /** The vector of the first of `attempts` that the worker survives. */
  async #embedFirst(index: number, [text = "", ...attempts]: string[], budget: number): Promise<Float32Array> {
    const { remote } = this.#workers.get(index) ?? (await this.#start(index));
    try {
      return await remote.embed(text, budget);
    } catch (error) {
      if (!(error instanceof Crash) || attempts.length === 0) throw error;
      return this.#embedFirst(index, attempts, budget);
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

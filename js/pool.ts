import type { Embedder } from "./embedding.ts";
import { connect, type Thread } from "./rpc.ts";

/** Each worker holds a copy of the model, so one is worth starting only for this many texts. */
const TEXTS_A_WORKER = 8;
const MOST_WORKERS = 4;

/** Stateless workers that embed in bulk, started when needed. */
export class Pool {
  readonly #workers: ReturnType<typeof connect<Embedder>>[] = [];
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
      const { remote } = this.#workers[index] ?? (await this.#start(index));
      for (const [position, text] of waiting) vectors[position] = await remote.embed(text, budget);
    };
    await Promise.all(Array.from({ length: wanted }, work));
    return vectors;
  }

  /** Frees the workers' memory. The next `embed` starts them again. */
  stop(): void {
    for (const worker of this.#workers.splice(0)) worker.stop();
  }

  async #start(index: number) {
    const worker = connect<Embedder>(this.#spawn());
    this.#workers[index] = worker;
    await worker.remote.load(...this.#setUp);
    return worker;
  }
}

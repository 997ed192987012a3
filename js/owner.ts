import { Background, type Setback } from "./background.ts";
import type { Change } from "./changes.ts";
import { now } from "./clock.ts";
import { AforesaidError } from "./errors.ts";
import { fileOwner } from "./files/owner.ts";
import type { Pool } from "./pool.ts";
import { Queue } from "./queue.ts";
import { summariserOwner } from "./summariser.ts";
import { syncOwner } from "./sync/owner.ts";
import { verify } from "./verifying.ts";
import { Call, Engine, type Model, type Request, Store } from "./wasm/aforesaid.js";

/** The longest text that `embed` takes whole. */
const EMBED_TOKENS = 512;
/** A caller who has a prompt already should not wait behind the warm-up. */
const WARM_UP_AFTER_MILLIS = 500;

/** What the parts of an owner share. */
export interface Desk {
  engine: Engine;
  queue: Queue;
  background: Background;
  /** Looks for background work, after a write. */
  wake(): void;
  /** Runs `work` once no other tab or process is running work of that name on this store. */
  alone<T>(name: string, work: () => Promise<T>): Promise<T>;
  closing: AbortSignal;
  /** The git repository that holds a folder. Only a host with files can tell. */
  repositoryOf?: (folder: string) => string | undefined;
  /** When the last call came, by `performance.now()`. */
  calledAt: number;
  /** When the last recall came, for which somebody's message may be waiting. */
  recalledAt: number;
}

/** A store's rows, and the other tabs or processes that have them open. */
export interface Place {
  rows: Store;
  alone<T>(name: string, signal: AbortSignal, work: () => Promise<T>): Promise<T>;
  /** Tells the others of a commit. */
  announce(change: Change): void;
  /** Says whether anybody wants the others' changes, for a place where looking has a cost. */
  watch(wanted: boolean): void;
  close(): void;
}

export function placeInRam(): Place {
  return { rows: Store.inRam(), alone: (_name, _signal, work) => work(), announce() {}, watch() {}, close() {} };
}

export interface Surroundings {
  place: Place;
  /** Absent if no model is wanted. */
  embedding?: { model: Promise<Model>; pool: Pool };
  setback?: Setback;
  repositoryOf?: Desk["repositoryOf"];
  onChange(change: Change): void;
  onWorking(working: boolean): void;
}

export type Owner = Awaited<ReturnType<typeof own>>["owner"];

/** Takes charge of a store on this thread. It answers by keyword until the model has loaded. */
export async function own({ place, embedding, setback, repositoryOf, onChange, onWorking }: Surroundings) {
  const engine = await Engine.open(place.rows, (records) => {
    const change: Change = { type: records ? "records" : "progress" };
    onChange(change);
    place.announce(change);
  });
  const queue = new Queue();
  const closing = new AbortController();
  const alone: Desk["alone"] = (name, work) => place.alone(name, closing.signal, work);
  const background = new Background({ engine, queue, alone, closing: closing.signal }, setback);

  const loading = embedding?.model ?? Promise.reject(new AforesaidError("model_unavailable", "no model was asked for"));
  const ready = loading.then(async (model) => {
    await queue.urgent(() => (closing.signal.aborted ? undefined : engine.useModel(model)));
    if (embedding) background.usePool(embedding.pool);
  });
  const idle = () => ready.then(() => background.run());

  let runs = 0;
  const wake = () => {
    if (runs++ === 0) onWorking(true);
    const done = () => --runs === 0 && onWorking(false);
    // A failure here surfaces in `ready` and `idle`, and the work stays queued in the store.
    idle().then(done, done);
  };
  wake();
  const calledAt = Number.NEGATIVE_INFINITY;
  const desk: Desk = {
    engine,
    queue,
    background,
    wake,
    alone,
    closing: closing.signal,
    repositoryOf,
    calledAt,
    recalledAt: calledAt,
  };

  const underWay = new Set<Promise<unknown>>();
  /** Most calls have one part. Other calls go between those of a long one. */
  async function inParts(request: string) {
    const call = new Call(request);
    const advance = () => engine.advance(call, now());
    try {
      let isMore = await queue.urgent(advance);
      while (isMore) isMore = await queue.background(advance);
      return call.answer;
    } finally {
      call.free();
    }
  }

  let verifying: Promise<unknown> | undefined;
  /** While the store is verified, reads go on and writes wait. */
  async function answer(request: string, writes: boolean) {
    while (writes && verifying) await verifying;
    if (!request.startsWith('{"verify"')) return inParts(request);
    const report = verify(desk, request);
    verifying = Promise.allSettled([report]).then(() => {
      verifying = undefined;
    });
    background.holdFor(report);
    return report;
  }

  const owner = {
    async call(request: string, writes: boolean): Promise<unknown> {
      desk.calledAt = performance.now();
      if (request.startsWith('{"recall"')) desk.recalledAt = desk.calledAt;
      const answering = answer(request, writes);
      underWay.add(answering);
      const result = await answering.finally(() => underWay.delete(answering));
      if (writes) wake();
      return result;
    },

    /** Code and rules are compiled on first use. This has that done before the user's first prompt. */
    warmUp(): void {
      const request: Request = { recall: { prompt: "What did we decide? 我们定了什么？", options: {} } };
      const recall = () => closing.signal.aborted || engine.call(JSON.stringify(request), now());
      setTimeout(() => queue.background(recall).catch(() => {}), WARM_UP_AFTER_MILLIS);
    },

    ...fileOwner(desk),
    ...syncOwner(desk),
    ...summariserOwner(desk),

    async embed(texts: string[]): Promise<Float32Array[]> {
      const model = await loading;
      const vectors = [];
      for (const text of texts) {
        const embed = () => model.embed([text], EMBED_TOKENS);
        vectors.push(await (vectors.length === 0 ? embed() : queue.background(embed)));
      }
      return vectors;
    },

    ready: () => ready,
    idle,
    watch: async (wanted: boolean) => place.watch(wanted),

    async close(): Promise<void> {
      closing.abort();
      await Promise.allSettled(underWay);
      await background.stop();
      await queue.background(() => engine.free());
      place.close();
    },
  };
  return { owner, desk };
}

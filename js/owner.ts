import type { Backend } from "./backend.ts";
import { Background } from "./background.ts";
import type { Change } from "./changes.ts";
import { now } from "./clock.ts";
import type { Context } from "./context.ts";
import type { CrashHistory } from "./crashes.ts";
import { AforesaidError } from "./errors.ts";
import { fileOwner } from "./files/owner.ts";
import type { Pool } from "./pool.ts";
import { Queue } from "./queue.ts";
import { summariserOwner } from "./summariser.ts";
import { syncOwner } from "./sync/owner.ts";
import { verify } from "./verifying.ts";
import { Call, Engine, type Model, type Request } from "./wasm/aforesaid.js";

/** The longest text that `embed` takes whole. */
const EMBED_TOKENS = 512;
/** A caller who has a prompt already should not wait behind the warm-up. */
const WARM_UP_AFTER_MILLIS = 500;

export interface OwnerOptions {
  backend: Backend;
  /** Absent if no model is wanted. */
  embedding?: { model: Promise<Model>; pool: Pool };
  crashes?: CrashHistory;
  repositoryOf?: Context["repositoryOf"];
  onChange(change: Change): void;
  onWorking(working: boolean): void;
}

const writes = ({ kind }: Call) => kind === "write" || kind === "verify";

export type Owner = Awaited<ReturnType<typeof own>>["owner"];

/** Takes charge of a store on this thread. It answers by keyword until the model has loaded. */
export async function own({ backend, embedding, crashes, repositoryOf, onChange, onWorking }: OwnerOptions) {
  const engine = await Engine.open(backend.rows, (records) => {
    const change: Change = { type: records ? "records" : "progress" };
    onChange(change);
    backend.announce(change);
  });
  const queue = new Queue();
  const closing = new AbortController();
  const alone: Context["alone"] = (name, work) => backend.alone(name, closing.signal, work);
  const background = new Background({ engine, queue, alone, closing: closing.signal }, crashes);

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
  const context: Context = {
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
  async function inParts(call: Call) {
    const advance = () => engine.advance(call, now());
    let isMore = await queue.urgent(advance);
    while (isMore) isMore = await queue.background(advance);
  }

  let verifying: Promise<unknown> | undefined;
  /** While the store is verified, reads go on and writes wait. */
  async function carryOut(call: Call) {
    while (writes(call) && verifying) await verifying;
    if (call.kind !== "verify") return inParts(call);
    const verified = verify(context, call);
    verifying = Promise.allSettled([verified]).then(() => {
      verifying = undefined;
    });
    background.holdFor(verified);
    return verified;
  }

  const owner = {
    async call(request: string): Promise<unknown> {
      const call = new Call(request);
      context.calledAt = performance.now();
      if (call.kind === "recall") context.recalledAt = context.calledAt;
      const answering = carryOut(call);
      underWay.add(answering);
      try {
        await answering;
        if (writes(call)) wake();
        return call.answer;
      } finally {
        underWay.delete(answering);
        call.free();
      }
    },

    /** Code and rules are compiled on first use. This has that done before the user's first prompt. */
    warmUp(): void {
      const request: Request = { recall: { prompt: "What did we decide? 我们定了什么？", options: {} } };
      const recall = () => closing.signal.aborted || engine.call(JSON.stringify(request), now());
      setTimeout(() => queue.background(recall).catch(() => {}), WARM_UP_AFTER_MILLIS);
    },

    ...fileOwner(context),
    ...syncOwner(context),
    ...summariserOwner(context),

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
    watch: async (wanted: boolean) => backend.watch(wanted),

    async close(): Promise<void> {
      closing.abort();
      await Promise.allSettled(underWay);
      await background.stop();
      await queue.background(() => engine.free());
      backend.close();
    },
  };
  return { owner, context };
}

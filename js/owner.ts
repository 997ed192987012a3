import { Background } from "./background.ts";
import { now } from "./clock.ts";
import { fileOwner } from "./files/owner.ts";
import type { Pool } from "./pool.ts";
import { Queue } from "./queue.ts";
import { syncOwner } from "./sync/owner.ts";
import { Engine, type Model, type Request, type Store } from "./wasm/aforesaid.js";

/** The longest text that `embed` takes whole. */
const EMBED_TOKENS = 512;

/** What the parts of an owner share. */
export interface Desk {
  engine: Engine;
  queue: Queue;
  background: Background;
  /** Looks for background work, after a write. */
  wake(): void;
  closing: AbortSignal;
  /** When the last call came, by `performance.now()`. */
  calledAt: number;
}

export type Owner = Awaited<ReturnType<typeof own>>;

/** Takes charge of a store on this thread. It answers by keyword until `loading` gives the model. */
export async function own(store: Store, loading: Promise<Model>, pool: Pool) {
  const engine = await Engine.open(store);
  const queue = new Queue();
  const background = new Background(engine, queue, pool);
  const closing = new AbortController();

  const ready = loading.then((model) =>
    queue.urgent(() => (closing.signal.aborted ? undefined : engine.useModel(model))),
  );
  // A failure here surfaces in `ready` and `idle`, and the work stays queued in the store.
  const wake = () => void ready.then(() => background.run()).catch(() => {});
  wake();
  const desk: Desk = { engine, queue, background, wake, closing: closing.signal, calledAt: Number.NEGATIVE_INFINITY };

  return {
    async call(request: string, writes: boolean): Promise<unknown> {
      desk.calledAt = performance.now();
      const answer = await queue.urgent(() => engine.call(request, now()));
      if (writes) wake();
      return answer;
    },

    /** Code and rules are compiled on first use. This has that done while the weights are still coming. */
    warmUp(): void {
      const request: Request = { recall: { prompt: "What did we decide? 我们定了什么？", options: {} } };
      queue.urgent(() => engine.call(JSON.stringify(request), now())).catch(() => {});
    },

    ...fileOwner(desk),
    ...syncOwner(desk),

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

    async idle(): Promise<void> {
      await ready;
      await background.run();
    },

    async close(): Promise<void> {
      closing.abort();
      await background.stop();
      await queue.background(() => engine.free());
    },
  };
}

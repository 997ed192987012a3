import { Background } from "./background.ts";
import { now } from "./clock.ts";
import type { Pool } from "./pool.ts";
import { Queue } from "./queue.ts";
import { Engine, type ExportFormat, Import, type Model, type Request, type Store } from "./wasm/aforesaid.js";

/** The longest text that `embed` takes whole. */
const EMBED_TOKENS = 512;
/** Messages in a step of an import. Large steps are faster, and small ones keep a recall from waiting. */
const STEP = { alone: 2048, sharing: 96 };
/** Somebody who has just called is likely to call again. */
const SHARING_MILLIS = 2000;
const MEDIA_TYPES: Record<ExportFormat, string> = {
  jsonl: "application/jsonl",
  markdown: "text/markdown",
  notes: "text/plain",
};

export type Owner = Awaited<ReturnType<typeof own>>;

/** Takes charge of a store on this thread. It answers by keyword until `loading` gives the model. */
export async function own(store: Store, loading: Promise<Model>, pool: Pool) {
  const engine = await Engine.open(store);
  const queue = new Queue();
  const background = new Background(engine, queue, pool);
  const imports = new Map<number, { pass: Import; done: () => void }>();
  let importCount = 0;
  let calledAt = Number.NEGATIVE_INFINITY;
  let closed = false;

  const ready = loading.then((model) => queue.urgent(() => (closed ? undefined : engine.useModel(model))));
  // A failure here surfaces in `ready` and `idle`, and the work stays queued in the store.
  const wake = () => void ready.then(() => background.run()).catch(() => {});
  wake();
  const stepSize = () => (performance.now() - calledAt < SHARING_MILLIS ? STEP.sharing : STEP.alone);

  return {
    async call(request: string, writes: boolean): Promise<unknown> {
      calledAt = performance.now();
      const answer = await queue.urgent(() => engine.call(request, now()));
      if (writes) wake();
      return answer;
    },

    /** Code and rules are compiled on first use. This has that done while the weights are still coming. */
    warmUp(): void {
      const request: Request = { recall: { prompt: "What did we decide? 我们定了什么？", options: {} } };
      queue.urgent(() => engine.call(JSON.stringify(request), now())).catch(() => {});
    },

    async beginImport(options: string): Promise<number> {
      const pass = new Import(options);
      const id = ++importCount;
      // Chats become searchable by keyword soonest when nothing competes with the import.
      background.holdFor(new Promise<void>((done) => imports.set(id, { pass, done })));
      return id;
    },

    /** With `store` false the bytes are only checked. Returns the report so far. */
    async feedImport(id: number, bytes: Uint8Array, last: boolean, store: boolean) {
      const pass = imports.get(id)?.pass;
      if (!pass) throw new Error(`import ${id} has ended`);
      pass.push(bytes, last);
      if (!store) await queue.background(() => pass.skim());
      else while (await queue.background(() => !closed && engine.importStep(pass, stepSize(), now())));
      return pass.report();
    },

    async endImport(id: number): Promise<void> {
      imports.get(id)?.pass.free();
      imports.get(id)?.done();
      imports.delete(id);
      wake();
    },

    async export(options: string): Promise<Blob> {
      const pieces: string[] = [];
      const format = await queue.urgent(() => engine.export(options, now(), (piece) => pieces.push(piece)));
      return new Blob(pieces, { type: MEDIA_TYPES[format] });
    },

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
      closed = true;
      for (const { done } of imports.values()) done();
      await background.stop();
      await queue.background(() => engine.free());
    },
  };
}

// The core without its worker, for what the public API cannot do: take ready-made vectors, and show its heap.
import { now } from "../../js/clock.ts";
import { instantiate, loadModel } from "../../js/runtime.ts";
import initialise, { Engine, Import, Store } from "../../js/wasm/aforesaid.js";
import { claudeExport, passages, result, timeSearches, vectorOf } from "./store-data.mjs";

export { provide } from "./store-data.mjs";

const JOB_SIZE = 2000;

const COMPARISON_FIELDS = 3;

/** @param {() => Promise<Store>} openStore */
async function withModel(openStore) {
  await instantiate(globalThis);
  const model = await loadModel(new URL("/model/", location.href), globalThis);
  const engine = await Engine.open(await openStore(), () => {});
  engine.useModel(model);
  return engine;
}

/**
 * Makes a store whose background work is done.
 * @param {string} store
 * @param {{ messages?: number, memories?: number }} size
 */
export async function fill(store, { messages = 0, memories = 0 }) {
  await instantiate(globalThis);
  const writer = await Engine.open(await Store.inIndexedDb(store), () => {});
  const whole = new Import("{}");
  const file = whole.open("conversations.json");
  file.push(new Uint8Array(await claudeExport(passages(messages)).arrayBuffer()), true);
  for (let step = file.step(JOB_SIZE); step; step = file.step(JOB_SIZE)) await writer.importStep(whole, step, now());
  for (const text of passages(memories)) await writer.call(JSON.stringify({ remember: { text, options: {} } }), now());
  writer.free();

  const engine = await withModel(() => Store.inIndexedDb(store));
  let made = 0;
  for (let job = await engine.nextJob(JOB_SIZE, now()); job; job = await engine.nextJob(JOB_SIZE, now())) {
    const vectors = Float32Array.from(job.texts.flatMap(() => [...vectorOf(made++)]));
    await engine.finishJob(
      job,
      vectors,
      job.windows.map(() => new Float32Array()),
      new Float32Array(job.pairs.length * COMPARISON_FIELDS),
      now(),
    );
  }
  engine.free();
}

/** @type {Engine} */
let inRam;

/** Opens a copy of a store's rows in RAM, which is where Orama has its documents. @param {string} store */
export async function start(store) {
  const table = (await result(indexedDB.open(store))).transaction("rows").objectStore("rows");
  const [keys, values] = await Promise.all([result(table.getAllKeys()), result(table.getAll())]);
  const rows = new Map(keys.map((key, index) => [key, values[index]]));
  const unused = () => {
    throw new Error("a search writes nothing");
  };
  const copy = {
    reopenIfGone: () => false,
    revision: () => 1,
    get: (/** @type {string[]} */ wanted) => wanted.map((key) => rows.get(key)),
    range: (/** @type {string} */ start, /** @type {string} */ end, /** @type {number} */ limit) =>
      /** @type {[string, Uint8Array][]} */ ([...rows].filter(([key]) => key >= start && key < end).slice(0, limit)),
    commit: unused,
  };
  inRam = await withModel(async () => Store.inHost(copy));
}

/** @param {string[]} queries */
export const search = (queries) =>
  timeSearches(queries, (query, options) => inRam.call(JSON.stringify({ search: { query, options } }), now()));

/**
 * The wasm heap in megabytes, after the first few recalls and searches and after all the rest.
 * @param {string} store
 * @param {string[]} prompts
 * @param {number} recalls
 */
export async function heap(store, prompts, recalls) {
  const engine = await withModel(() => Store.inIndexedDb(store));
  const { memory } = await initialise();
  const recall = (/** @type {number} */ index) =>
    engine.call(JSON.stringify({ recall: { prompt: prompts[index % prompts.length], options: {} } }), now());
  const WARM_UP = 50;
  for (let index = 0; index < WARM_UP; index++) {
    await recall(index);
    await engine.call(JSON.stringify({ search: { query: prompts[index], options: { in: "messages" } } }), now());
  }
  const first = memory.buffer.byteLength / 1e6;
  for (let index = 0; index < recalls; index++) await recall(index);
  return { first, last: memory.buffer.byteLength / 1e6 };
}

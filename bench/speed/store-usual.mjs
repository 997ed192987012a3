// The usual design of a memory extension: transformers.js, every vector read from IndexedDB, and MiniSearch.
import MiniSearch from "minisearch";
import { each, passages, result, time, vectorOf } from "./store-data.mjs";

export { provide } from "./store-data.mjs";

const TRANSFORMERS = "/node_modules/@huggingface/transformers";
const RUNTIME = `${TRANSFORMERS}/node_modules/onnxruntime-web/dist/ort-wasm-simd-threaded`;
const CANDIDATES = 20;

/** @type {(text: string, options: object) => Promise<{ data: Float32Array }>} */
let extractor;
/** @type {IDBDatabase} */
let database;
const keywords = new MiniSearch({ fields: ["text"] });

/** all-MiniLM-L6-v2 in int8, on the smallest of the runtime's builds. */
export const load = () =>
  time(async () => {
    const { env, pipeline } = await import(`${TRANSFORMERS}/dist/transformers.min.js`);
    Object.assign(env, {
      allowLocalModels: true,
      allowRemoteModels: false,
      localModelPath: "/",
      useBrowserCache: false,
      useWasmCache: false,
    });
    Object.assign(env.backends.onnx.wasm, {
      numThreads: 1,
      wasmPaths: { mjs: `${RUNTIME}.mjs`, wasm: `${RUNTIME}.wasm` },
    });
    extractor = await pipeline("feature-extraction", "peer", { dtype: "q8", device: "wasm" });
  });

/** @param {number} count */
export async function fill(count) {
  const opening = indexedDB.open("usual");
  opening.onupgradeneeded = () => opening.result.createObjectStore("memories", { keyPath: "id" });
  database = await result(opening);
  const memories = passages(count).map((text, id) => ({ id, text, vector: vectorOf(id) }));
  const store = database.transaction("memories", "readwrite").objectStore("memories");
  await Promise.all(memories.map((memory) => result(store.put(memory))));
  keywords.addAll(memories);
}

/** @param {string[]} texts */
export const timeEmbedding = (texts) =>
  time(async () => {
    for (const text of texts) await extractor(text, { pooling: "mean", normalize: true });
  });

/** @param {string} prompt */
async function block(prompt) {
  const reading = result(database.transaction("memories").objectStore("memories").getAll());
  const { data: query } = await extractor(prompt, { pooling: "mean", normalize: true });
  const memories = await reading;
  const byMeaning = memories.map(({ id, vector }) => {
    let score = 0;
    for (let at = 0; at < query.length; at++) score += Number(query[at]) * vector[at];
    return { id, score };
  });
  const fused = new Map();
  for (const ranking of [byMeaning.sort((one, other) => other.score - one.score), keywords.search(prompt)]) {
    for (const [rank, { id }] of ranking.slice(0, CANDIDATES).entries())
      fused.set(id, (fused.get(id) ?? 0) + 1 / (60 + rank));
  }
  const best = [...fused].sort((one, other) => other[1] - one[1]).slice(0, 5);
  return best.map(([id]) => `- ${memories[id].text}`).join("\n");
}

/** @param {string[]} prompts */
export const recall = (prompts) => each(prompts, (prompt) => time(() => block(prompt)));

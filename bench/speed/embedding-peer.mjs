// onnxruntime-web's side of the embedding benchmark, in a page. Only its graph is timed: tokenising and pooling are not.
import { env, InferenceSession, Tensor } from "onnxruntime-web/wasm";

env.wasm.numThreads = 1;
env.wasm.wasmPaths = "/node_modules/onnxruntime-web/dist/";

/** @type {InferenceSession} */
let session;

/** @param {string} url */
export async function load(url) {
  session = await InferenceSession.create(url, { graphOptimizationLevel: "all" });
}

/** @param {{ ids: number[] }[]} samples */
export async function embed(samples) {
  const results = [];
  for (const { ids } of samples) {
    const integers = (/** @type {number[]} */ values) =>
      new Tensor("int64", BigInt64Array.from(values, BigInt), [1, ids.length]);
    /** @type {Record<string, Tensor>} */
    const offered = {
      input_ids: integers(ids),
      attention_mask: integers(ids.map(() => 1)),
      token_type_ids: integers(ids.map(() => 0)),
    };
    const feeds = Object.fromEntries(Object.entries(offered).filter(([name]) => session.inputNames.includes(name)));
    const start = performance.now();
    const [output] = Object.values(await session.run(feeds));
    results.push({ time: performance.now() - start, vector: sumOfRows(/** @type {Tensor} */ (output)) });
  }
  return results;
}

/** @param {Tensor} rows */
function sumOfRows({ data, dims }) {
  const sum = new Array(dims.at(-1)).fill(0);
  for (let at = 0; at < data.length; at++) sum[at % sum.length] += Number(data[at]);
  return sum;
}

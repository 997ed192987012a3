// Our side of the embedding benchmark, in a page.
import { instantiate, loadModel } from "../../js/runtime.ts";

/** @type {import("../../js/wasm/aforesaid.js").Model} */
let model;

/**
 * @param {string} pack
 * @param {string} file the wasm module
 */
export async function load(pack, file) {
  await instantiate(globalThis, await WebAssembly.compileStreaming(fetch(`/lib/${file}`)));
  model = await loadModel(new URL(pack, location.href), globalThis);
}

/** From text, so our time includes tokenising. @param {{ text: string, ids: number[] }[]} samples */
export function embed(samples) {
  return samples.map(({ text, ids }) => {
    const start = performance.now();
    const vector = model.embed([text], ids.length);
    return { time: performance.now() - start, vector: [...vector] };
  });
}

import type { Pack } from "./pack.ts";
import { type Host, instantiate, loadModel } from "./runtime.ts";
import type { Model } from "./wasm/aforesaid.js";

export type Embedder = ReturnType<typeof embedder>;

/** What a worker of the pool serves. */
export function embedder(host: Host) {
  let model: Model;
  return {
    async load(module: WebAssembly.Module, pack: Pack): Promise<void> {
      await instantiate(host, module);
      model = await loadModel(pack, host);
    },
    embed: (text: string, budget: number, forHelp: boolean): Float32Array => model.embed([text], budget, forHelp),
    read: (window: string): Float32Array => model.read(window),
    compare: (pair: string): Float32Array => model.compare(pair),
  };
}

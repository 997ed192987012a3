import { own } from "../owner.ts";
import { Pool } from "../pool.ts";
import { serve } from "../rpc.ts";
import { instantiate, loadModel } from "../runtime.ts";
import { Store } from "../wasm/aforesaid.js";
import { portOf, threadOf } from "./threads.ts";

const spawnEmbedder = () => threadOf(new Worker(new URL("./embedder.js", import.meta.url), { type: "module" }));

/** Once the store is open, its owner's functions are served as well. */
const functions = {
  async open(store: string, pack: string): Promise<void> {
    const manifest = fetch(`${pack.replace(/\/$/, "")}/pack.json`).catch(() => undefined);
    const module = await instantiate(globalThis);
    const loading = loadModel(new URL(pack), globalThis);
    // A missing model fails here, before any store is made. A damaged one fails in `ready`.
    loading.catch(() => {});
    if (!(await manifest)?.ok) await loading;
    const pool = new Pool(navigator.hardwareConcurrency - 1, spawnEmbedder, module, pack);
    const rows = store === ":memory:" ? Store.inRam() : await Store.inIndexedDb(store);
    const owner = await own(rows, loading, pool);
    owner.warmUp();
    Object.assign(functions, owner);
  },
};

export type Opener = typeof functions;

serve(portOf(self), functions);

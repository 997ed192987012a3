import { instantiate, loadModel } from "../runtime.ts";
import { serveStore } from "../serving.ts";
import { openBackend } from "./backend.ts";
import { holdLifeline, portOf, threadOf } from "./threads.ts";

const reportCrash = serveStore(portOf(self), {
  async start(pack, onProgress) {
    if (!pack) return { module: await instantiate(globalThis) };
    const compiling = instantiate(globalThis);
    // Asked for while the core compiles. A body is not downloaded far ahead of its reader.
    const files = [pack.manifest, pack.graph, pack.weights];
    const responses = new Map(files.map((file) => [file, fetch(file, { priority: "low" })]));
    for (const response of responses.values()) response.catch(() => {});
    const manifest = responses.get(pack.manifest)?.catch(() => undefined);
    const module = await compiling;
    const model = loadModel(pack, { fetch: (url) => responses.get(url.href) ?? fetch(url) }, onProgress);
    // A missing model fails here, before any store is made. A damaged one fails in `ready`.
    model.catch(() => {});
    if (!(await manifest)?.ok) await model;
    return { module, model };
  },
  openBackend,
  spareCores: navigator.hardwareConcurrency - 1,
  spawnEmbedder: () => threadOf(new Worker(new URL("./embedder.js", import.meta.url), { type: "module" })),
});

self.addEventListener("error", (event) => {
  event.preventDefault();
  reportCrash(event.error ?? event.message);
});
self.addEventListener("unhandledrejection", (event) => {
  if (event.reason instanceof WebAssembly.RuntimeError) reportCrash(event.reason);
});
holdLifeline();

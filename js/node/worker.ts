// One thread owns all of a process's stores, so that they share a model.

import { availableParallelism } from "node:os";
import { setFlagsFromString } from "node:v8";
import { type MessagePort, parentPort } from "node:worker_threads";
import { instantiate, loadModel } from "../runtime.ts";
import { type Platform, serveStore } from "../serving.ts";
import type { Model } from "../wasm/aforesaid.js";
import { openBackend } from "./backend.ts";
import { host } from "./host.ts";
import { repositoryOf } from "./repository.ts";
import { onDeath, portOf, startWorker } from "./threads.ts";

// Node 20 has relaxed SIMD, but only behind this flag. Each load checks what its kernels give.
if (process.versions.node.startsWith("20.")) setFlagsFromString("--experimental-wasm-relaxed-simd");

const compiled = instantiate(host);
/** Kept for good, since wasm memory is never given back. */
const models = new Map<string, Promise<Model>>();
const reporters = new Set<(error: unknown) => void>();

const platform: Platform = {
  async start(pack, onProgress) {
    const module = await compiled;
    if (!pack) return { module };
    const model = models.get(pack.weights) ?? loadModel(pack, host, onProgress);
    models.set(pack.weights, model);
    await model.catch((error) => {
      models.delete(pack.weights);
      throw error;
    });
    return { module, model };
  },
  openBackend,
  repositoryOf,
  spareCores: availableParallelism(),
  spawnEmbedder() {
    const worker = startWorker("./node-embedder.js");
    return { ...portOf(worker), onCrash: (handle) => onDeath(worker, handle), stop: () => void worker.terminate() };
  },
};

parentPort?.on("message", (port: MessagePort) => {
  const reportCrash = serveStore(portOf(port), platform);
  reporters.add(reportCrash);
  port.on("close", () => reporters.delete(reportCrash));
});

process.on("uncaughtException", (error) => {
  for (const reportCrash of reporters) reportCrash(error);
  // At once: no other store may use the instance now.
  process.exit(1);
});

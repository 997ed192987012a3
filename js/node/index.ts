import { availableParallelism, homedir } from "node:os";
import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { Worker } from "node:worker_threads";
import { type Aforesaid, checkOpenOptions, createApi, type OpenOptions } from "../api.ts";
import { AforesaidError } from "../errors.ts";
import { own } from "../owner.ts";
import { Pool } from "../pool.ts";
import type { Thread } from "../rpc.ts";
import { instantiate, loadModel } from "../runtime.ts";
import { type Model, Store } from "../wasm/aforesaid.js";
import { host } from "./host.ts";

export * from "../public.ts";

let compiled: Promise<WebAssembly.Module> | undefined;
/** Stores in one process share a model, since wasm memory is never given back. */
const models = new Map<string, Promise<Model>>();

/** Opens a store, making it if need be. The model is up when this resolves. */
export async function open(options: OpenOptions = {}): Promise<Aforesaid> {
  const { store = dataFolder(), model = new URL("../model/", import.meta.url) } = checkOpenOptions(options);
  const pack = model instanceof URL || /^(file|https?):/.test(model) ? new URL(model) : pathToFileURL(resolve(model));
  let sqlite: { close(): void } | undefined;
  try {
    compiled ??= instantiate(host);
    const module = await compiled;
    const loading = models.get(pack.href) ?? loadModel(pack, host);
    await loading;
    models.set(pack.href, loading);
    const file = store === ":memory:" ? undefined : (await import("./sqlite.ts")).openSqlite(store);
    sqlite = file;
    const pool = new Pool(availableParallelism(), spawnEmbedder, module, pack.href);
    const owner = await own(file ? Store.inHost(file) : Store.inRam(), loading, pool);
    await owner.ready();
    return createApi(owner, () => file?.close());
  } catch (error) {
    sqlite?.close();
    throw AforesaidError.from(error);
  }
}

function spawnEmbedder(): Thread {
  // The parent's flags, such as --input-type, may not suit a worker.
  const worker = new Worker(new URL("./node-embedder.js", import.meta.url), { execArgv: [] });
  return {
    // A worker keeps the process alive only while it owes an answer.
    post(message) {
      worker.ref();
      worker.postMessage(message);
    },
    listen: (receive) =>
      worker.on("message", (message) => {
        worker.unref();
        receive(message);
      }),
    onCrash: (handle) => worker.on("error", (error) => handle(error.message)),
    stop: () => void worker.terminate(),
  };
}

function dataFolder(): string {
  const { LOCALAPPDATA, XDG_DATA_HOME } = process.env;
  if (process.platform === "darwin") return join(homedir(), "Library", "Application Support", "aforesaid");
  return join(
    (process.platform === "win32" ? LOCALAPPDATA : XDG_DATA_HOME) || join(homedir(), ".local", "share"),
    "aforesaid",
  );
}

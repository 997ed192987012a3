import { type Aforesaid, checkOpenOptions, type OpenOptions } from "./api.ts";
import { threadOf } from "./browser/threads.ts";
import { AforesaidError } from "./errors.ts";
import { type Pack, packIn } from "./pack.ts";
import { supervise } from "./supervisor.ts";

export * from "./public.ts";

/** Opens a store in a worker, making it if need be. It answers by keyword while the model loads: see `ready`. */
export async function open(options: OpenOptions = {}): Promise<Aforesaid> {
  const { store = "aforesaid", model, onProgress } = checkOpenOptions(options);
  if (typeof Worker === "undefined") {
    throw new AforesaidError("storage_failed", "there are no workers here: open the store in a browser, or in Node");
  }
  const chosen = model && { ...packIn(new URL(model, location.href)), reader: shippedPack() };
  const pack = model === null ? undefined : chosen || shippedPack();
  // Bundlers know a worker by exactly this form.
  const spawn = () => threadOf(new Worker(new URL("./worker.js", import.meta.url), { type: "module" }));
  return supervise(spawn, { store, pack }, onProgress, (owner) => pack && owner.warmUp());
}

/** Each file is named in full, so that a bundler copies it and says where to. */
function shippedPack(): Pack {
  return {
    manifest: new URL("../model/pack.json", import.meta.url).href,
    graph: new URL("../model/model.onnx", import.meta.url).href,
    weights: new URL("../model/weights.bin", import.meta.url).href,
  };
}

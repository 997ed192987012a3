import { type Aforesaid, checkOpenOptions, createApi, type OpenOptions } from "./api.ts";
import { threadOf } from "./browser/threads.ts";
import type { Opener } from "./browser/worker.ts";
import { AforesaidError } from "./errors.ts";
import type { Owner } from "./owner.ts";
import { connect } from "./rpc.ts";

export * from "./public.ts";

/** Opens a store in a worker, making it if need be. It answers by keyword while the model loads: see `ready`. */
export async function open(options: OpenOptions = {}): Promise<Aforesaid> {
  const { store = "aforesaid", model = new URL("../model/", import.meta.url) } = checkOpenOptions(options);
  const worker = new Worker(new URL("./worker.js", import.meta.url), { type: "module" });
  const { remote, stop } = connect<Opener & Owner>(threadOf(worker));
  try {
    await remote.open(store, new URL(model, location.href).href);
    return createApi(remote, stop);
  } catch (error) {
    stop();
    throw AforesaidError.from(error);
  }
}

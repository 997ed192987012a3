import { type Aforesaid, checkOpenOptions, type OpenOptions } from "../api.ts";
import { packIn } from "../pack.ts";
import { supervise } from "../supervisor.ts";
import { urlOf } from "./address.ts";
import { findStore } from "./data-folder.ts";
import { ownerThread } from "./owner-thread.ts";
import { HERE } from "./threads.ts";

export * from "../public.ts";

/** Opens a store in a worker, making it if need be. The model is up when this resolves. */
export async function open(options: OpenOptions = {}): Promise<Aforesaid> {
  const shipped = new URL("../model/", HERE);
  const { store, model = shipped, onProgress } = checkOpenOptions(options);
  const pack = model === null ? undefined : { ...packIn(urlOf(model)), reader: packIn(shipped) };
  const { folder, settle } = await findStore(store);
  const memory = await supervise(ownerThread, { store: folder, pack }, onProgress, (owner) => pack && owner.ready());
  await settle?.(memory);
  return memory;
}

import type { Backend } from "../backend.ts";
import type { Change } from "../changes.ts";
import { Store } from "../wasm/aforesaid.js";

/** A store in IndexedDB, shared with this origin's other tabs. */
export async function openBackend(
  store: string,
  onChange: (change: Change) => void,
  wake: () => void,
): Promise<Backend> {
  const rows = await Store.inIndexedDb(store);
  const tabs = new BroadcastChannel(`aforesaid:${store}`);
  tabs.addEventListener("message", ({ data: change }: MessageEvent<Change>) => {
    onChange(change);
    // This tab lines up for the work, and so takes over if the one that is doing it closes.
    if (change.type === "records") wake();
  });
  return {
    rows,
    // Only a secure context has locks. Work that is done twice does no harm.
    alone: async (name, signal, work) =>
      navigator.locks ? navigator.locks.request(`aforesaid-${name}:${store}`, { signal }, work) : work(),
    announce: (change) => tabs.postMessage(change),
    watch() {},
    close: () => tabs.close(),
  };
}

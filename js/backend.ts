import type { Change } from "./changes.ts";
import { Store } from "./wasm/aforesaid.js";

/** A store's rows, and the other tabs or processes that have them open. */
export interface Backend {
  rows: Store;
  alone<T>(name: string, signal: AbortSignal, work: () => Promise<T>): Promise<T>;
  /** Tells the others of a commit. */
  announce(change: Change): void;
  /** Says whether anybody wants the others' changes, for a backend where looking has a cost. */
  watch(wanted: boolean): void;
  close(): void;
}

export function backendInRam(): Backend {
  return { rows: Store.inRam(), alone: (_name, _signal, work) => work(), announce() {}, watch() {}, close() {} };
}

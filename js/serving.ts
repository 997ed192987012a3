// The thread that owns a store, as `supervisor.ts` sees it.

import { type Backend, backendInRam } from "./backend.ts";
import type { Change } from "./changes.ts";
import type { Context } from "./context.ts";
import type { CrashHistory, CrashReport } from "./crashes.ts";
import { own } from "./owner.ts";
import type { LoadProgress, Pack } from "./pack.ts";
import { Pool } from "./pool.ts";
import { type Port, serve, type Thread } from "./rpc.ts";
import type { Model } from "./wasm/aforesaid.js";

/** What differs between a browser and Node. */
export interface Platform {
  /** Resolves with the core started, and once the model is sound enough for a store to be made. */
  start(
    pack: Pack | undefined,
    onProgress: (progress: LoadProgress) => void,
  ): Promise<{ module: WebAssembly.Module; model?: Promise<Model> }>;
  openBackend(store: string, onChange: (change: Change) => void, wake: () => void): Promise<Backend>;
  repositoryOf?: Context["repositoryOf"];
  spareCores: number;
  spawnEmbedder(): Thread;
}

export interface Opening {
  store: string;
  pack?: Pack;
  crashes?: CrashHistory;
}

export interface Opener {
  open(opening: Opening): Promise<void>;
}

/** What the thread says unasked. */
export interface OwnerEvents {
  loaded(progress: LoadProgress): void;
  changed(change: Change): void;
  working(working: boolean): void;
  crashed(cause: string, report?: CrashReport): void;
}

/** Serves `open`, and after it the owner's functions. Gives a function to call with any uncaught error. */
export function serveStore(port: Port, platform: Platform): (error: unknown) => void {
  let context: Context | undefined;
  const functions: Opener = {
    async open({ store, pack, crashes }) {
      const onChange = (change: Change) => events.changed.asEvent(change);
      const onWorking = (working: boolean) => events.working.asEvent(working);
      const { module, model } = await platform.start(pack, events.loaded.asEvent);
      const embedding = pack &&
        model && { model, pool: new Pool(platform.spareCores, platform.spawnEmbedder, module, pack) };
      const backend =
        store === ":memory:" ? backendInRam() : await platform.openBackend(store, onChange, () => context?.wake());
      try {
        const owned = await own({
          backend,
          embedding,
          crashes,
          repositoryOf: platform.repositoryOf,
          onChange,
          onWorking,
        });
        context = owned.context;
        Object.assign(functions, owned.owner);
      } catch (error) {
        backend.close();
        throw error;
      }
    },
  };
  const events = serve<OwnerEvents>(port, functions);
  return (error) => {
    const cause = String(Object(error).message ?? error);
    events.crashed.asEvent(cause, context?.background.crashReport(cause));
  };
}

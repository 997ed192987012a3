// The thread that owns a store, as `supervisor.ts` sees it.

import type { Blame, Setback } from "./background.ts";
import type { Change } from "./changes.ts";
import { type Desk, own, type Place, placeInRam } from "./owner.ts";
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
  openPlace(store: string, onChange: (change: Change) => void, wake: () => void): Promise<Place>;
  repositoryOf?: Desk["repositoryOf"];
  spareCores: number;
  spawnEmbedder(): Thread;
}

export interface Opening {
  store: string;
  pack?: Pack;
  setback?: Setback;
}

export interface Opener {
  open(opening: Opening): Promise<void>;
}

/** What the thread says unasked. */
export interface News {
  loaded(progress: LoadProgress): void;
  changed(change: Change): void;
  working(working: boolean): void;
  crashed(cause: string, blame?: Blame): void;
}

/** Serves `open`, and after it the owner's functions. Gives a function to call with any uncaught error. */
export function serveStore(port: Port, platform: Platform): (error: unknown) => void {
  let desk: Desk | undefined;
  const functions: Opener = {
    async open({ store, pack, setback }) {
      const onChange = (change: Change) => news.changed.asEvent(change);
      const onWorking = (working: boolean) => news.working.asEvent(working);
      const { module, model } = await platform.start(pack, news.loaded.asEvent);
      const embedding = pack &&
        model && { model, pool: new Pool(platform.spareCores, platform.spawnEmbedder, module, pack) };
      const place = store === ":memory:" ? placeInRam() : await platform.openPlace(store, onChange, () => desk?.wake());
      try {
        const owned = await own({
          place,
          embedding,
          setback,
          repositoryOf: platform.repositoryOf,
          onChange,
          onWorking,
        });
        desk = owned.desk;
        Object.assign(functions, owned.owner);
      } catch (error) {
        place.close();
        throw error;
      }
    },
  };
  const news = serve<News>(port, functions);
  return (error) => {
    const cause = String(Object(error).message ?? error);
    news.crashed.asEvent(cause, desk?.background.blame(cause));
  };
}

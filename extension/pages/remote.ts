// The extension's store as its pages see it. They open no engine of their own.

import type { Change, ImportOptions } from "../../js/index.ts";
import { type Library, READS, WRITES } from "../../ui/library.ts";
import { linkToEngine, withReconnect } from "../engine/link.ts";
import { CHANGES, type LibraryEvents, type LibraryService, overBroadcastChannel } from "../engine/protocol.ts";
import { preferencesForBackup, restorePreferences } from "../saved-preferences.ts";

const watchers = new Map<string, ImportOptions["onProgress"]>();

const service = linkToEngine<LibraryService, LibraryEvents>(
  { progress: (ticket, progress) => watchers.get(ticket)?.(progress) },
  overBroadcastChannel,
);

const reads = READS.map((name) => [
  name,
  (...request: unknown[]) => withReconnect(async () => (await service()).call(name, request)),
]);

/** A write that was cut off may have been committed, so it is the user who decides to make it again. */
const writes = WRITES.map((name) => [
  name,
  async (...request: unknown[]) => (await withReconnect(service)).call(name, request),
]);

export const library: Library = {
  ...Object.fromEntries([...reads, ...writes]),

  async export(options = {}) {
    const request = [{ ...options, preferences: await preferencesForBackup() }];
    return withReconnect(async () => (await service()).call("export", request)) as Promise<Blob>;
  },

  /** This needs no link, so listening neither starts the engine nor ends when it stops. */
  onChange(listener: (change: Change) => void) {
    const changes = new BroadcastChannel(CHANGES);
    changes.addEventListener("message", ({ data }) => listener(data));
    return () => changes.close();
  },

  /** Importing again adds only what is new, so an import outlasts a restart of the engine. */
  async import(files, { onProgress, signal, ...options } = {}) {
    const done = await withReconnect(async () => {
      const [engine, ticket] = [await service(), crypto.randomUUID()];
      const cancel = () => engine.cancel.asEvent(ticket);
      watchers.set(ticket, onProgress);
      const report = engine.import(ticket, files, options);
      if (signal?.aborted) cancel();
      signal?.addEventListener("abort", cancel);
      return report.finally(() => {
        watchers.delete(ticket);
        signal?.removeEventListener("abort", cancel);
      });
    });
    if (done.preferences) await restorePreferences(done.preferences);
    return done;
  },
};

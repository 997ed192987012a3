import type { Guard } from "../calls.ts";
import type { Listeners } from "../changes.ts";
import { AforesaidError, check, type ErrorCode } from "../errors.ts";
import type { Owner } from "../owner.ts";
import type { LinkName, LinkStatus, RoundReport } from "../wasm/aforesaid.js";
import { type Folder, folderAt, folderOf } from "./folder.ts";
import type { Start } from "./owner.ts";
import { dropPlace, findPlace, keepPlace, type Place, SHORTEST_PASSPHRASE } from "./places.ts";
import { runRound } from "./round.ts";
import { repeat } from "./schedule.ts";

export type { Folder as SyncFolder } from "./folder.ts";
export type SyncReport = RoundReport;

export interface SyncOptions {
  /** A folder that exists: its path in Node, or its handle in a browser. */
  folder: Place;
  /** The same on every device. */
  passphrase: string;
}

export interface SyncState extends Omit<LinkStatus, "place"> {
  folder?: Place;
  /** Why the last round on this open store failed. */
  failure?: { code: ErrorCode; message: string };
}

/** What is left out is off. */
export type SyncStatus = Partial<Record<LinkName, SyncState>>;

/** How soon after a change, and how often in any case. A turn of a chat is several commits, and should be one file. */
const PACE: Record<LinkName, { soon: number; often: number }> = {
  local: { soon: 500, often: 30_000 },
  devices: { soon: 10_000, often: 30_000 },
};
/** The place of a folder that the caller supplies, anew each time it opens the store. */
const SUPPLIED = "";
const NOTHING: SyncReport = { read: 0, written: 0, removed: 0 };

export function syncApi(owner: Owner, guard: Guard, listeners: Listeners) {
  const failures: Partial<Record<LinkName, SyncState["failure"]>> = {};
  let supplied: Folder | undefined;
  let last: Promise<unknown> = Promise.resolve();

  function inTurn<T>(work: () => Promise<T>): Promise<T> {
    const result = last.then(() => guard(work));
    last = result.catch(() => {});
    return result;
  }

  async function round(link: LinkName, start?: Start): Promise<SyncReport> {
    const kept = start?.place ?? (await owner.linkStatus(link))?.place;
    if (kept === undefined) return NOTHING;
    try {
      const folder = kept === SUPPLIED ? supplied : await folderIn(kept);
      const report = folder ? await runRound(owner, link, folder, start) : NOTHING;
      failures[link] = undefined;
      return report;
    } catch (error) {
      const { code, message } = AforesaidError.from(error);
      if (!start) failures[link] = { code, message };
      throw error;
    }
  }

  async function stop(link: LinkName): Promise<void> {
    const status = await owner.linkStatus(link);
    await owner.stopLink(link);
    await dropPlace(status?.place);
    failures[link] = undefined;
  }

  async function state(link: LinkName): Promise<SyncState | undefined> {
    const status = await owner.linkStatus(link);
    if (!status) return undefined;
    const { place, ...rest } = status;
    return { folder: (await findPlace(place)) || undefined, ...rest, failure: failures[link] };
  }

  return {
    /** Turns sync on, or moves it to another folder, and syncs once. */
    startSync: (options: SyncOptions) =>
      inTurn(async () => {
        const { folder, passphrase, ...unknown } = Object(options) as SyncOptions;
        check(Object.keys(unknown).length === 0, `startSync: unknown option ${Object.keys(unknown)}`);
        check(
          typeof passphrase === "string" && [...passphrase].length >= SHORTEST_PASSPHRASE,
          `passphrase: expected at least ${SHORTEST_PASSPHRASE} characters`,
        );
        const [before, place] = [await owner.linkStatus("devices"), await keepPlace(folder)];
        try {
          return await round("devices", { place, passphrase });
        } finally {
          const isKept = (await owner.linkStatus("devices"))?.place === place;
          await dropPlace(isKept ? before?.place : place);
        }
      }),

    /** Takes in what the other devices and the extension wrote, and writes what they lack. Off, it does nothing. */
    sync: () =>
      inTurn(async () => {
        const total = { ...NOTHING };
        const errors: unknown[] = [];
        // Each link passes on what the other brought, and one's failure does not hold the other up.
        for (const link of ["local", "devices", "local"] as const) {
          const { read, written, removed } = await round(link).catch((error) => {
            errors.push(error);
            return NOTHING;
          });
          total.read += read;
          total.written += written;
          total.removed += removed;
        }
        if (errors.length > 0) throw errors[0];
        return total;
      }),

    /** Syncs now, after each change, and twice a minute, until the function that it gives is called. */
    keepSynced(onFailure: (failure: AforesaidError) => void = () => {}): () => void {
      const report = (error: AforesaidError) => (error.code === "closed" ? end() : onFailure(error));
      const schedules = (["local", "devices"] as const).map((link) =>
        repeat(() => inTurn(() => round(link)).catch(report), PACE[link]),
      );
      const unsubscribe = listeners.add(({ type }) => {
        if (type === "records") for (const schedule of schedules) schedule.hurry();
      });
      function end() {
        unsubscribe();
        for (const schedule of schedules) schedule.stop();
      }
      return end;
    },

    syncStatus: () =>
      guard(async (): Promise<SyncStatus> => ({ devices: await state("devices"), local: await state("local") })),

    /** Turns sync off on this device. The store and the folder keep what they hold. */
    stopSync: () => inTurn(() => stop("devices")),

    /** The link between the extension and this computer's store: turns it on and syncs it, or with `null` turns it off. */
    connect: (folder: string | Folder | null) =>
      inTurn(async () => {
        if (folder === null) return stop("local").then(() => NOTHING);
        const isSupplied = typeof folder === "object";
        supplied = isSupplied ? folder : undefined;
        const place = isSupplied ? SUPPLIED : await keepPlace(folder);
        return round("local", (await owner.linkStatus("local"))?.place === place ? undefined : { place });
      }),
  };
}

async function folderIn(kept: string): Promise<Folder> {
  const place = await findPlace(kept);
  if (!place) throw new AforesaidError("sync_failed", "the browser has forgotten the sync folder: turn sync on again");
  return typeof place === "string" ? folderAt(place) : folderOf(place);
}

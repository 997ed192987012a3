// `aforesaid sync`: one memory on all of the user's devices.

import { readdirSync } from "node:fs";
import { type Aforesaid, AforesaidError, type SyncReport, type SyncState, type SyncStatus } from "../public.ts";
import { isOurs } from "../sync/folder.ts";
import { addConnectCommands } from "./connect.ts";
import { passphrase } from "./input.ts";
import { command, program, runUnsynced, untilStopped, warn } from "./session.ts";

export function addSyncCommands(): void {
  command(
    "sync [folder]",
    "sync with your other devices; a folder that your own service carries turns it on",
    "aforesaid sync ~/Dropbox/Aforesaid",
    "aforesaid sync",
    "aforesaid sync --off",
  )
    .option("--watch", "keep syncing until stopped, as the MCP server does")
    .option("--off", "turn sync off; this store and the folder keep what they hold")
    .action(async (folder: string | undefined, { watch, off }) => {
      if (off && (folder || watch)) program.error("error: --off takes neither a folder nor --watch");
      if (off) return runUnsynced((memory) => memory.stopSync().then(memory.syncStatus), describeStatus);
      const setup =
        folder === undefined ? undefined : { folder, passphrase: await passphrase({ isNew: isNew(folder) }) };
      await runUnsynced(
        async (memory) => ({
          ...(await (setup ? memory.startSync(setup) : memory.sync())),
          ...(await memory.syncStatus()),
        }),
        (outcome) => [describeStatus(outcome), describeReport(outcome)].join("\n").trim(),
      );
      if (watch) await runUnsynced(keepSyncing);
    });
  addConnectCommands();
}

function isNew(folder: string): boolean {
  try {
    return !readdirSync(folder).some(isOurs);
  } catch (error) {
    throw new AforesaidError("sync_failed", `the sync folder cannot be read: ${Object(error).message}`);
  }
}

async function keepSyncing(memory: Aforesaid): Promise<void> {
  if (!(await memory.syncStatus()).devices) return;
  const stop = memory.keepSynced(warn);
  // Syncing by itself holds no process open.
  const holding = setInterval(() => {}, 60_000);
  await untilStopped();
  clearInterval(holding);
  stop();
}

function describeStatus({ devices, local }: SyncStatus): string {
  const extension = local ? ["Connected to the browser extension."] : [];
  const own = devices ? [`Syncing through ${devices.folder}.`, ...warnings(devices)] : ["Sync is off."];
  return [...own, ...extension].join("\n");
}

function describeReport({ read, written, removed, devices, local }: SyncReport & SyncStatus): string {
  if (!devices && !local) return "Turn it on with `aforesaid sync FOLDER`.";
  return `Files read: ${read}, written: ${written}, removed: ${removed}.`;
}

function warnings({ waiting, otherPassphrase, needsUpdate, clocksDiffer }: SyncState): string[] {
  return [
    waiting > 0 && `Files still on their way: ${waiting}.`,
    otherPassphrase && "Another device has another passphrase. Turn sync on again everywhere, with an empty folder.",
    needsUpdate && "Another device has a newer Aforesaid. Update this one to read its changes.",
    clocksDiffer && "Another device's clock is ahead of this one's. Memories are ordered by when they were said.",
  ].filter((warning) => warning !== false);
}

// Writes a backup to the downloads folder once a week. The store changes only while it is used, so use is the clock.

import { withLocalOffset } from "../../js/clock.ts";
import { describeFailure } from "../../ui/library.ts";
import { BACKUP_PERMISSION, changeBackupRecord, HOUR, isWithin, readBackupRecord, WEEK } from "../backup.ts";
import type { BackgroundService } from "../engine/protocol.ts";
import { preferencesForBackup } from "../saved-preferences.ts";

/** More than one, in case the newest is of a mistake. Few, so that what is forgotten does leave the disk. */
const FILES_KEPT = 3;
const POLL_MILLIS = 250;

let running = Promise.resolve();

/** An import brings too much to wait a week for. */
export function backUpIfDue(engine: BackgroundService, afterImport = false) {
  const next = () => attempt(engine, afterImport);
  running = running.then(next, next);
  return running;
}

async function attempt(engine: BackgroundService, afterImport: boolean) {
  const { enabled, files, failure } = await readBackupRecord();
  const isDue = failure ? !isWithin(HOUR, failure.at) : !isWithin(WEEK, files[0]?.at);
  if (!enabled || !(isDue || afterImport)) return;
  try {
    if (!(await chrome.permissions.contains(BACKUP_PERMISSION)))
      throw failureOf("forbidden", "downloads are no longer allowed");
    const address = await engine.prepareBackup(await preferencesForBackup());
    if (!address) return;
    const newest = await download(address);
    // A file that the user moved away may have left its name to this one.
    const all = [newest, ...files.filter(({ path }) => path !== newest.path)];
    // Several imports in a day must not push out the backups of earlier weeks.
    const dropped = all.length > FILES_KEPT ? all.splice(isWithin(24 * HOUR, all[1]?.at) ? 1 : -1, 1) : [];
    await changeBackupRecord({ files: all, failure: undefined });
    for (const old of dropped) await remove(old);
  } catch (error) {
    await changeBackupRecord({ failure: { at: Date.now(), ...describeFailure(error) } });
  }
}

const failureOf = (code: "forbidden" | "stopped", message: string) => Object.assign(new Error(message), { code });

/** It never overwrites: after a reinstall, the file of that name may be the only copy. */
async function download(url: string) {
  const filename = `Aforesaid/aforesaid-${withLocalOffset(new Date()).slice(0, 10)}.jsonl`;
  const id = await chrome.downloads.download({ url, filename, conflictAction: "uniquify", saveAs: false });
  // Asking, unlike listening, also keeps the background from being stopped halfway.
  for (;;) {
    const [item] = await chrome.downloads.search({ id });
    if (item?.state === "complete") return { id, at: Date.now(), path: item.filename };
    if (item?.state !== "in_progress")
      throw failureOf("stopped", `the download stopped: ${item?.error ?? "it was removed"}`);
    await new Promise((resolve) => setTimeout(resolve, POLL_MILLIS));
  }
}

/** Firefox hands out the same ids again after a restart, so the id alone could name somebody else's download. */
async function remove({ id, path }: { id: number; path: string }) {
  const [item] = await chrome.downloads.search({ id });
  // The user may have deleted it already.
  if (item?.filename === path) await chrome.downloads.removeFile(id).catch(() => {});
}

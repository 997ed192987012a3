// Writes a backup to the downloads folder once a week. The store changes only while it is used, so use is the clock.

import { withLocalOffset } from "../../js/clock.ts";
import { describeFailure } from "../../ui/library.ts";
import { BACKUP_PERMISSION, changeBackupRecord, readBackupRecord } from "../backup.ts";
import type { Errands } from "../engine/protocol.ts";

const HOUR = 3_600_000;
const WEEK = 7 * 24 * HOUR;
/** More than one, in case the newest is of a mistake. Few, so that what is forgotten does leave the disk. */
const FILES_KEPT = 3;
const POLL_MILLIS = 250;

let running: Promise<void> | undefined;

export function backUpIfDue(errands: Errands) {
  running ??= attempt(errands).finally(() => {
    running = undefined;
  });
  return running;
}

/** A time in the future is from a clock that was wrong, and must not put backups off. */
const isWithin = (span: number, at = 0) => Math.abs(Date.now() - at) < span;

async function attempt(errands: Errands) {
  const { enabled, files, failure } = await readBackupRecord();
  if (!enabled || isWithin(WEEK, files[0]?.at) || isWithin(HOUR, failure?.at)) return;
  try {
    if (!(await chrome.permissions.contains(BACKUP_PERMISSION))) throw new Error("downloads are no longer allowed");
    const address = await errands.prepareBackup();
    if (!address) return;
    const newest = await download(address);
    // A file that the user moved away may have left its name to this one.
    const all = [newest, ...files.filter(({ path }) => path !== newest.path)];
    await changeBackupRecord({ files: all.slice(0, FILES_KEPT), failure: undefined });
    for (const old of all.slice(FILES_KEPT)) await remove(old);
  } catch (error) {
    await changeBackupRecord({ failure: { at: Date.now(), message: describeFailure(error).message } });
  }
}

/** It never overwrites: after a reinstall, the file of that name may be the only copy. */
async function download(url: string) {
  const filename = `Aforesaid/aforesaid-${withLocalOffset(new Date()).slice(0, 10)}.jsonl`;
  const id = await chrome.downloads.download({ url, filename, conflictAction: "uniquify", saveAs: false });
  // Asking, unlike listening, also keeps the background from being stopped halfway.
  for (;;) {
    const [item] = await chrome.downloads.search({ id });
    if (item?.state === "complete") return { id, at: Date.now(), path: item.filename };
    if (item?.state !== "in_progress") throw new Error(`the download stopped: ${item?.error ?? "it was removed"}`);
    await new Promise((resolve) => setTimeout(resolve, POLL_MILLIS));
  }
}

/** Firefox hands out the same ids again after a restart, so the id alone could name somebody else's download. */
async function remove({ id, path }: { id: number; path: string }) {
  const [item] = await chrome.downloads.search({ id });
  // The user may have deleted it already.
  if (item?.filename === path) await chrome.downloads.removeFile(id).catch(() => {});
}

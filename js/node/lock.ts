import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { AforesaidError } from "../errors.ts";
import { codeOf, createPrivately, type Database, openDatabase } from "./driver.ts";

/** SQLite tells nobody of a lock's release, so it is looked for. */
const POLL_MILLIS = 100;

/** Does `work` once no other process is doing the work of that name in this folder. */
export async function alone<T>(folder: string, name: string, work: () => T | Promise<T>, signal?: AbortSignal) {
  const lock = openLock(folder, name);
  try {
    while (!acquire(lock)) await sleep(POLL_MILLIS, undefined, { signal });
    return await work();
  } finally {
    lock.close();
  }
}

/** An empty database: the system lets go of its lock when its process dies, however that happens. */
function openLock(folder: string, name: string): Database {
  try {
    const path = join(folder, `${name}.lock`);
    // The folder may have been deleted since it was opened.
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    createPrivately(path);
    return openDatabase(path, 0);
  } catch (error) {
    throw AforesaidError.from(error, "storage_failed");
  }
}

function acquire(lock: Database): boolean {
  try {
    lock.exec("PRAGMA journal_mode = MEMORY; BEGIN IMMEDIATE");
    return true;
  } catch (error) {
    if (codeOf(error) === "SQLITE_BUSY") return false;
    throw AforesaidError.from(error, "storage_failed");
  }
}

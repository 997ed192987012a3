// Moves a store to another folder. Its file changes name at each step, so the next run knows where a kill left it:
// from/aforesaid.sqlite, from/aforesaid.leaving, to/aforesaid.arriving, to/aforesaid.sqlite.

import { existsSync, readdirSync, statSync } from "node:fs";
import { copyFile, cp, mkdir, open, rename, rm } from "node:fs/promises";
import { join } from "node:path";
import type { Aforesaid } from "../api.ts";
import { AforesaidError } from "../errors.ts";
import { codeOf, loadDriver, openDatabase } from "./driver.ts";
import { alone } from "./lock.ts";
import { FILE_NAME } from "./sqlite.ts";

/** In a store's folder, the files that it exchanges with the extension. */
export const EXCHANGE_FOLDER = "extension";
const LEAVING = "aforesaid.leaving";
const ARRIVING = "aforesaid.arriving";
const EARLIER = "earlier-";

const hasStore = (folder: string) => existsSync(join(folder, FILE_NAME));

/** Says whether the store to open is in `to`. One that cannot be moved yet is used where it is. */
export async function moveStore(from: string, to: string): Promise<boolean> {
  // In the order of the steps, so that a move which another process is making cannot be missed.
  if (![join(from, FILE_NAME), join(from, LEAVING), join(to, ARRIVING)].some(existsSync)) return true;
  loadDriver();
  try {
    return await alone(to, "move", async () => {
      await finishMove(from, to);
      if (hasStore(from) && (await beginMove(from))) await finishMove(from, to);
      return hasStore(to) || !hasStore(from);
    });
  } catch (error) {
    const cause = Object(error).message;
    throw new AforesaidError("storage_failed", `cannot move the store from ${from} to ${to}: ${cause}`);
  }
}

/** Makes the store one file, which no program has open or will find. Says whether it could. */
async function beginMove(from: string): Promise<boolean> {
  const path = join(from, FILE_NAME);
  try {
    const database = openDatabase(path, 0);
    try {
      // This lock is refused while any other connection is open, even an idle one.
      database.exec("PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE; COMMIT; PRAGMA wal_checkpoint(TRUNCATE)");
    } finally {
      database.close();
    }
    if (statSync(`${path}-wal`, { throwIfNoEntry: false })?.size) return false;
    // Windows refuses this if a program has opened the file since.
    await rename(path, join(from, LEAVING));
    return true;
  } catch {
    // It is in use, or damaged, which opening it will report.
    return false;
  }
}

async function finishMove(from: string, to: string): Promise<void> {
  const arriving = join(to, ARRIVING);
  if (existsSync(join(from, LEAVING))) await moveFile(join(from, LEAVING), arriving);
  if (!existsSync(arriving)) return;
  // No store is ever replaced.
  let folder = to;
  for (let number = 1; hasStore(folder); number++) folder = join(to, EARLIER + number);
  await mkdir(folder, { recursive: true, mode: 0o700 });
  // The log's index outlives a kill. It is another store's if one has been made there since.
  if (!hasStore(from)) await rm(join(from, `${FILE_NAME}-shm`), { force: true });

  const exchange = join(from, EXCHANGE_FOLDER);
  if (existsSync(exchange)) await cp(exchange, join(folder, EXCHANGE_FOLDER), { recursive: true });
  await rm(exchange, { recursive: true, force: true });
  // The registry still names the originals. `connect --remove` finds the browsers by these.
  for (const name of namesIn(from).filter((name) => /^host-\w+\.json$/.test(name))) {
    if (!existsSync(join(to, name))) await copyFile(join(from, name), join(to, name));
  }

  // SQLite would apply the log of a deleted store to this one.
  await rm(join(folder, `${FILE_NAME}-wal`), { force: true });
  await rename(arriving, join(folder, FILE_NAME));
}

/** Across volumes, the source goes only once a whole copy is on disk. */
async function moveFile(source: string, target: string): Promise<void> {
  const partial = `${target}.partial`;
  try {
    await rename(source, target);
  } catch (error) {
    if (codeOf(error) !== "EXDEV") throw error;
    await copyFile(source, partial);
    const file = await open(partial, "r+");
    await file.sync().finally(() => file.close());
    await rename(partial, target);
    await rm(source);
  } finally {
    await rm(partial, { force: true });
  }
}

/** Points the store at its exchange folder's new place, and tells of any store that was set aside. */
export async function settleMoved(memory: Aforesaid, from: string, to: string): Promise<void> {
  for (const name of namesIn(to).filter((name) => name.startsWith(EARLIER) && hasStore(join(to, name)))) {
    process.emitWarning(
      `Aforesaid found a second store, and keeps it in ${join(to, name)}. To merge it, run \`aforesaid --store ` +
        `"${join(to, name)}" export --out earlier.jsonl\` and \`aforesaid import earlier.jsonl\`. Then delete that folder.`,
    );
  }
  try {
    const { local } = await memory.syncStatus();
    if (local?.folder === join(from, EXCHANGE_FOLDER)) await memory.connect(join(to, EXCHANGE_FOLDER));
  } catch {
    // The store serves without its link. A sync reports the fault, and the next open tries again.
  }
}

const namesIn = (folder: string) => (existsSync(folder) ? readdirSync(folder) : []);

import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type Driver from "better-sqlite3";
import type { Change } from "../changes.ts";
import { AforesaidError } from "../errors.ts";
import type { Place } from "../owner.ts";
import { Store } from "../wasm/aforesaid.js";

/** SQLite tells nobody of a commit, or of a lock's release, so both are looked for. */
const POLL_MILLIS = { changes: 250, lock: 100 };

/** A store in a folder, shared with any other process that opens it. */
export async function openPlace(folder: string, onChange: (change: Change) => void): Promise<Place> {
  const Database = await loadDriver();
  const file = (await import("./sqlite.ts")).openSqlite(folder);
  let expected = file.revision();
  let polling: NodeJS.Timeout | undefined;
  const look = () => {
    try {
      const revision = file.revision();
      if (revision !== expected) onChange({ type: "records" });
      expected = revision;
    } catch {
      // Uncaught, it would end every store's thread. The next call reports it.
    }
  };
  return {
    rows: Store.inHost(file),
    async alone(name, signal, work) {
      const lock = openLock(Database, folder, name);
      try {
        while (!acquire(lock)) await sleep(POLL_MILLIS.lock, undefined, { signal });
        return await work();
      } finally {
        lock.close();
      }
    },
    announce: () => void expected++,
    watch(wanted) {
      if (wanted === Boolean(polling)) return;
      clearInterval(polling);
      polling = wanted ? setInterval(look, POLL_MILLIS.changes) : undefined;
    },
    close() {
      clearInterval(polling);
      file.close();
    },
  };
}

/** An empty database: the system lets go of its lock when its process dies, however that happens. */
function openLock(Database: typeof Driver, folder: string, name: string): Driver.Database {
  try {
    // The folder may have been deleted since it was opened.
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    return new Database(join(folder, `${name}.lock`), { timeout: 0 });
  } catch (error) {
    throw AforesaidError.from(error, "storage_failed");
  }
}

function acquire(lock: Driver.Database): boolean {
  try {
    lock.exec("PRAGMA journal_mode = MEMORY; BEGIN IMMEDIATE");
    return true;
  } catch (error) {
    if (Object(error).code === "SQLITE_BUSY") return false;
    throw AforesaidError.from(error, "storage_failed");
  }
}

/** It is an optional dependency, so npm leaves it out without a word where it cannot be built. */
async function loadDriver(): Promise<typeof Driver> {
  try {
    const { default: Database } = await import("better-sqlite3");
    // Its native part loads only now.
    new Database(":memory:").close();
    return Database;
  } catch (error) {
    const [cause] = String(Object(error).message).split("\n");
    const advice = "Run `npm install better-sqlite3@12`, or `npm rebuild better-sqlite3` if it is there";
    throw new AforesaidError("storage_failed", `a store on disk needs better-sqlite3 (${cause}). ${advice}.`);
  }
}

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
    const revision = file.revision();
    if (revision !== expected) onChange({ type: "records" });
    expected = revision;
  };
  return {
    rows: Store.inHost(file),
    async alone(name, signal, work) {
      // The system lets go of a database's lock when its process dies, however that happens.
      const lock = new Database(join(folder, `${name}.lock`), { timeout: 0 });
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

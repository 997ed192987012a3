import { mkdirSync, statSync } from "node:fs";
import { join, resolve } from "node:path";
import Database from "better-sqlite3";
import { AforesaidError } from "../errors.ts";
import type { HostStore } from "../wasm/aforesaid.js";

const FILE_NAME = "aforesaid.sqlite";
const BUSY_TIMEOUT_MILLIS = 30_000;

type Writes = [string, Uint8Array | null][];

export function openSqlite(folder: string): HostStore & { close(): void } {
  const home = resolve(folder);
  let file = openFile(home);
  return {
    reopenIfGone() {
      // SQLite would go on writing to a deleted file, and say that all is well.
      if (file.isInPlace()) return false;
      const gone = file;
      file = openFile(home);
      gone.close();
      return true;
    },
    revision: () => file.revision(),
    get: (keys) => file.get(keys),
    range: (start, end, limit) => file.range(start, end, limit),
    commit: (expected, writes, erases) => file.commit(expected, writes, erases),
    close: () => file.close(),
  };
}

function openFile(folder: string) {
  const path = join(folder, FILE_NAME);
  let database: Database.Database | undefined;
  try {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    database = new Database(path, { timeout: BUSY_TIMEOUT_MILLIS });
    setUp(database);
    const inode = () => statSync(path, { bigint: true, throwIfNoEntry: false })?.ino;
    const opened = inode();
    return { ...operations(database), isInPlace: () => inode() === opened };
  } catch (error) {
    database?.close();
    const { code, message } = Object(error);
    // Even reading takes room, for the log's index.
    const cause = code === "SQLITE_IOERR_SHMSIZE" ? "the disk has no room left: free some, and try again" : message;
    throw new AforesaidError("storage_failed", `cannot open ${path}: ${cause}`);
  }
}

/** Writes only to an empty file, so that one from a newer version, or another program, is left as it is. */
function setUp(database: Database.Database): void {
  // secure_delete is always on: a row rewritten today may hold text that is forgotten next year.
  // On macOS a plain fsync leaves the data in the drive's cache.
  database.exec("PRAGMA synchronous = FULL; PRAGMA fullfsync = ON; PRAGMA secure_delete = ON");
  if (database.prepare("SELECT 1 FROM sqlite_schema").get()) return;
  database.exec(`
    PRAGMA journal_mode = WAL;
    BEGIN IMMEDIATE;
    CREATE TABLE IF NOT EXISTS rows (key TEXT PRIMARY KEY, value BLOB NOT NULL);
    CREATE TABLE IF NOT EXISTS revision (number INTEGER NOT NULL);
    INSERT INTO revision SELECT 0 WHERE NOT EXISTS (SELECT 1 FROM revision);
    COMMIT;
  `);
}

function operations(database: Database.Database) {
  const select = database.prepare<[string], Uint8Array>("SELECT value FROM rows WHERE key = ?").pluck();
  const range = database
    .prepare<[string, string, number], [string, Uint8Array]>(
      "SELECT key, value FROM rows WHERE key >= ? AND key < ? ORDER BY key LIMIT ?",
    )
    .raw();
  const put = database.prepare("INSERT INTO rows VALUES (?, ?) ON CONFLICT (key) DO UPDATE SET value = excluded.value");
  const remove = database.prepare("DELETE FROM rows WHERE key = ?");
  const revision = database.prepare<[], number>("SELECT number FROM revision").pluck();
  const advance = database.prepare("UPDATE revision SET number = number + 1 WHERE number = ?");

  const write = database.transaction((expected: number, writes: Writes) => {
    if (advance.run(expected).changes === 0) return false;
    for (const [key, value] of writes) {
      if (value) put.run(key, value);
      else remove.run(key);
    }
    return true;
  });

  /** The log holds the old pages. A reader or a full disk can keep it from being emptied, which undoes no commit. */
  const emptyLog = () => {
    try {
      return database.pragma("wal_checkpoint(TRUNCATE)", { simple: true }) === 0;
    } catch {
      return false;
    }
  };
  let logHoldsErased = false;

  return {
    revision: () => revision.get() ?? 0,
    get: database.transaction((keys: string[]) => keys.map((key) => select.get(key))),
    range: (start: string, end: string, limit: number) => range.all(start, end, limit),
    commit(expected: number, writes: Writes, erases: boolean): boolean {
      const committed = write.immediate(expected, writes);
      if (committed && (erases || logHoldsErased)) logHoldsErased = !emptyLog();
      return committed;
    },
    close: () => void database.close(),
  };
}

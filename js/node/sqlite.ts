import { chmodSync, mkdirSync, statSync } from "node:fs";
import { join, resolve } from "node:path";
import { AforesaidError } from "../errors.ts";
import type { HostStore } from "../wasm/aforesaid.js";
import { codeOf, createPrivately, type Database, loadDriver, openDatabase } from "./driver.ts";

export const FILE_NAME = "aforesaid.sqlite";
const BUSY_TIMEOUT_MILLIS = 30_000;
/** Rewriting a larger file would hold up calls, so that waits until the store is closed. */
const REWRITTEN_AT_ONCE_BYTES = 8 << 20;

type Writes = [string, Uint8Array | null][];

export function openSqlite(folder: string): HostStore & { close(): void } {
  // With no driver, no folder is made.
  loadDriver();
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
    revision: () => advising(() => file.revision()),
    get: (keys) => advising(() => file.get(keys)),
    range: (start, end, limit) => advising(() => file.range(start, end, limit)),
    commit: (expected, writes, erases) => advising(() => file.commit(expected, writes, erases)),
    close: () => file.close(),
  };
}

/** No record can be reached through a broken page, so the engine's own repair cannot help. */
function withAdvice(error: unknown): string {
  const { message } = Object(error);
  if (!["SQLITE_CORRUPT", "SQLITE_NOTADB"].includes(codeOf(error) ?? "")) return message;
  return (
    `${message}. Move the store's folder aside, then import a backup or start sync again. With neither, ` +
    `\`sqlite3 ${FILE_NAME} .recover\` can save what is left`
  );
}

function advising<T>(work: () => T): T {
  try {
    return work();
  } catch (error) {
    throw Object.assign(new Error(withAdvice(error)), { code: codeOf(error) });
  }
}

function openFile(folder: string) {
  const path = join(folder, FILE_NAME);
  let database: Database | undefined;
  try {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    createPrivately(path);
    for (const end of ["", "-wal", "-shm"]) makePrivate(path + end);
    database = openDatabase(path, BUSY_TIMEOUT_MILLIS);
    setUp(database);
    const inode = () => statSync(path, { bigint: true, throwIfNoEntry: false })?.ino;
    const opened = inode();
    return { ...operations(database), isInPlace: () => inode() === opened };
  } catch (error) {
    database?.close();
    // Even reading takes room, for the log's index.
    const isFull = codeOf(error) === "SQLITE_IOERR_SHMSIZE";
    const cause = isFull ? "the disk has no room left: free some, and try again" : withAdvice(error);
    throw new AforesaidError("storage_failed", `cannot open ${path}: ${cause}`, isFull ? "storeFull" : undefined);
  }
}

/** Earlier releases left SQLite's own mode, by which everyone can read a file. Any other mode is the user's choice. */
function makePrivate(path: string): void {
  const file = statSync(path, { throwIfNoEntry: false });
  if (file && file.uid === process.getuid?.() && (file.mode & 0o777) === 0o644) chmodSync(path, 0o600);
}

/** Writes only to an empty file, so that one from a newer version, or another program, is left as it is. */
function setUp(database: Database): void {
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

/** All of `work` or none. A failure carries SQLite's name for it, by which the engine knows a full disk. */
function inTransaction<T>(database: Database, mode: "DEFERRED" | "IMMEDIATE", work: () => T): T {
  try {
    database.exec(`BEGIN ${mode}`);
    const result = work();
    database.exec("COMMIT");
    return result;
  } catch (error) {
    try {
      database.exec("ROLLBACK");
    } catch {
      // After some failures, a full disk among them, SQLite has rolled back already.
    }
    throw Object.assign(Object(error), { code: codeOf(error) });
  }
}

function operations(database: Database) {
  const select = database.prepare<{ value: Uint8Array }>("SELECT value FROM rows WHERE key = ?");
  const range = database.prepare<{ key: string; value: Uint8Array }>(
    "SELECT key, value FROM rows WHERE key >= ? AND key < ? ORDER BY key LIMIT ?",
  );
  // Some versions of node:sqlite bind an empty array as NULL.
  const put = database.prepare(
    "INSERT INTO rows VALUES (?, coalesce(?, x'')) ON CONFLICT (key) DO UPDATE SET value = excluded.value",
  );
  const remove = database.prepare("DELETE FROM rows WHERE key = ?");
  const revision = database.prepare<{ number: number }>("SELECT number FROM revision");
  const advance = database.prepare("UPDATE revision SET number = number + 1 WHERE number = ?");

  const pragma = (name: string) => database.prepare<Record<string, number>>(`PRAGMA ${name}`).get()?.[name] ?? 0;

  const write = (expected: number, writes: Writes, erases: boolean) => {
    if (advance.run(expected).changes === 0) return false;
    for (const [key, value] of writes) {
      if (value) put.run(key, value);
      else remove.run(key);
    }
    // The file itself counts the erasures since it was last rewritten, so that a crash does not lose them.
    if (erases) database.exec(`PRAGMA user_version = ${pragma("user_version") + 1}`);
    return true;
  };

  /** The log holds the old pages. A reader or a full disk can keep it from being emptied, which undoes no commit. */
  const emptyLog = () => {
    try {
      return database.prepare<{ busy: number }>("PRAGMA wal_checkpoint(TRUNCATE)").get()?.busy === 0;
    } catch {
      return false;
    }
  };
  let logHoldsErased = false;

  /** When SQLite moves a row between pages it may leave a copy, which secure_delete never sees. */
  const rewrite = (mostBytes: number) => {
    try {
      const erasures = pragma("user_version");
      if (erasures === 0 || pragma("page_count") * pragma("page_size") > mostBytes) return false;
      database.exec("VACUUM");
      const reset = () => pragma("user_version") === erasures && database.exec("PRAGMA user_version = 0");
      inTransaction(database, "IMMEDIATE", reset);
      return true;
    } catch {
      // It takes room and the write lock. The count stands, so the next erasure or close tries again.
      return false;
    }
  };

  return {
    revision: () => revision.get()?.number ?? 0,
    get: (keys: string[]) => inTransaction(database, "DEFERRED", () => keys.map((key) => select.get(key)?.value)),
    range: (start: string, end: string, limit: number) =>
      range.all(start, end, limit).map(({ key, value }): [string, Uint8Array] => [key, value]),
    commit(expected: number, writes: Writes, erases: boolean): boolean {
      const committed = inTransaction(database, "IMMEDIATE", () => write(expected, writes, erases));
      if (committed && erases) rewrite(REWRITTEN_AT_ONCE_BYTES);
      if (committed && (erases || logHoldsErased)) logHoldsErased = !emptyLog();
      return committed;
    },
    close() {
      if (rewrite(Number.POSITIVE_INFINITY)) emptyLog();
      database.close();
    },
  };
}

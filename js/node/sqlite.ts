import { mkdirSync } from "node:fs";
import { join } from "node:path";
import Database from "better-sqlite3";
import { AforesaidError } from "../errors.ts";
import type { HostStore } from "../wasm/aforesaid.js";

const FILE_NAME = "aforesaid.sqlite";
const BUSY_TIMEOUT_MILLIS = 30_000;

export function openSqlite(folder: string): HostStore & { close(): void } {
  const database = connect(folder);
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

  const write = database.transaction((expected: number, writes: [string, Uint8Array | null][]) => {
    if (advance.run(expected).changes === 0) return false;
    for (const [key, value] of writes) {
      if (value) put.run(key, value);
      else remove.run(key);
    }
    return true;
  });

  return {
    revision: () => revision.get() ?? 0,
    get: database.transaction((keys: string[]) => keys.map((key) => select.get(key))),
    range: (start, end, limit) => range.all(start, end, limit),
    commit(expected, writes, erases) {
      const committed = write.immediate(expected, writes);
      // The log still holds the old pages.
      if (committed && erases) database.pragma("wal_checkpoint(TRUNCATE)");
      return committed;
    },
    close: () => database.close(),
  };
}

function connect(folder: string): Database.Database {
  const path = join(folder, FILE_NAME);
  try {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    const database = new Database(path, { timeout: BUSY_TIMEOUT_MILLIS });
    // secure_delete is always on: a row rewritten today may hold text that is forgotten next year.
    database.exec(`
      PRAGMA journal_mode = WAL;
      PRAGMA synchronous = FULL;
      PRAGMA secure_delete = ON;
      CREATE TABLE IF NOT EXISTS rows (key TEXT PRIMARY KEY, value BLOB NOT NULL);
      CREATE TABLE IF NOT EXISTS revision (number INTEGER NOT NULL);
      INSERT INTO revision SELECT 0 WHERE NOT EXISTS (SELECT 1 FROM revision);
    `);
    return database;
  } catch (error) {
    throw new AforesaidError("storage_failed", `cannot open ${path}: ${Object(error).message}`);
  }
}

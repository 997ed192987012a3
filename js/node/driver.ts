// SQLite from Node itself where it has it, and otherwise from better-sqlite3. Both write the same files.

import { closeSync, openSync } from "node:fs";
import { AforesaidError } from "../errors.ts";
import { HERE } from "./threads.ts";

type Value = string | number | Uint8Array;

/** What both drivers offer, in every version that we run on. */
export interface Database {
  exec(sql: string): void;
  prepare<Row = unknown>(sql: string): Statement<Row>;
  close(): void;
}

interface Statement<Row> {
  get(...values: Value[]): Row | undefined;
  all(...values: Value[]): Row[];
  run(...values: Value[]): { changes: number };
}

type Driver = new (path: string) => Database;

/** node:sqlite gives SQLite's number for an error, and better-sqlite3 its name. These are the ones that we act on. */
const CODES: Record<number, string> = {
  5: "SQLITE_BUSY",
  11: "SQLITE_CORRUPT",
  13: "SQLITE_FULL",
  26: "SQLITE_NOTADB",
  4874: "SQLITE_IOERR_SHMSIZE",
};

export function codeOf(error: unknown): string | undefined {
  const { code, errcode } = Object(error);
  return CODES[errcode] ?? code;
}

let loaded: Driver | undefined;

export function loadDriver(): Driver {
  loaded ??= builtIn() ?? installed();
  return loaded;
}

export function openDatabase(path: string, busyTimeoutMillis: number): Database {
  const database = new (loadDriver())(path);
  database.exec(`PRAGMA busy_timeout = ${busyTimeoutMillis}`);
  return database;
}

/** SQLite would let everyone read a file that it makes. Its log takes this file's mode. */
export function createPrivately(path: string): void {
  try {
    // A file that exists is never opened here: closing it would drop this process's locks on it.
    closeSync(openSync(path, "wx", 0o600));
  } catch (error) {
    if (codeOf(error) !== "EEXIST") throw error;
  }
}

function builtIn(): Driver | undefined {
  const { emitWarning } = process;
  // Some versions warn, as it loads, that it is experimental. A user can do nothing about that.
  process.emitWarning = () => {};
  try {
    return (process.getBuiltinModule("node:sqlite") as { DatabaseSync: Driver } | undefined)?.DatabaseSync;
  } finally {
    process.emitWarning = emitWarning;
  }
}

/** It is an optional dependency, so npm leaves it out without a word where it cannot be built. */
function installed(): Driver {
  try {
    // Not imported, so that a server's bundler does not look for it.
    const Installed: Driver = process.getBuiltinModule("node:module").createRequire(HERE)("better-sqlite3");
    // Its native part loads only now.
    new Installed(":memory:").close();
    return Installed;
  } catch (error) {
    const [cause] = String(Object(error).message).split("\n");
    throw new AforesaidError(
      "storage_failed",
      `a store on disk needs SQLite, but Node ${process.versions.node} offers none and better-sqlite3 did not load ` +
        `(${cause}). Use Node 24 or later, which needs nothing else. To stay on this Node, run ` +
        "`npm install better-sqlite3@12` and then `npm rebuild better-sqlite3 --ignore-scripts=false` in your " +
        "project, or both with `--global` if Aforesaid was installed that way.",
    );
  }
}

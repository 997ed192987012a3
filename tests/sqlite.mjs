import { createRequire } from "node:module";

/** The driver that the library takes on this Node. Two copies of SQLite in one process ignore each other's locks. */
export const Database =
  process.getBuiltinModule("node:sqlite")?.DatabaseSync ?? createRequire(import.meta.url)("better-sqlite3");

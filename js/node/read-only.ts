// A store on a disk that cannot be written. SQLite needs to write beside a file even to read it, so a copy is read.

import { accessSync, constants, copyFileSync, existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, dirname, join } from "node:path";

/** Whether the file is there, and it or its folder cannot be written. */
export function isReadOnly(path: string): boolean {
  try {
    for (const one of [path, dirname(path)]) accessSync(one, constants.W_OK);
    return false;
  } catch {
    return existsSync(path);
  }
}

/** The database and its log, in a folder that only the user can open. */
export function privateCopy(path: string) {
  const folder = mkdtempSync(join(tmpdir(), "aforesaid-"));
  const remove = () => rmSync(folder, { recursive: true, force: true });
  try {
    for (const file of [path, `${path}-wal`].filter(existsSync)) copyFileSync(file, join(folder, basename(file)));
  } catch (error) {
    remove();
    throw error;
  }
  return { folder, remove };
}

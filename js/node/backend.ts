import { join } from "node:path";
import type { Backend } from "../backend.ts";
import type { Change } from "../changes.ts";
import { Store } from "../wasm/aforesaid.js";
import { alone } from "./lock.ts";
import { isReadOnly, privateCopy } from "./read-only.ts";
import { FILE_NAME, openSqlite } from "./sqlite.ts";

/** SQLite tells nobody of a commit, so it is looked for. */
const POLL_MILLIS = 250;

/** A store in a folder, shared with any other process that opens it. */
export async function openBackend(folder: string, onChange: (change: Change) => void): Promise<Backend> {
  const { file, locks } = openIn(folder);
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
    alone: (name, signal, work) => alone(locks, name, work, signal),
    announce: () => void expected++,
    watch(wanted) {
      if (wanted === Boolean(polling)) return;
      clearInterval(polling);
      polling = wanted ? setInterval(look, POLL_MILLIS) : undefined;
    },
    close() {
      clearInterval(polling);
      file.close();
    },
  };
}

function openIn(folder: string) {
  const path = join(folder, FILE_NAME);
  if (!isReadOnly(path)) return { file: openSqlite(folder), locks: folder };
  const copy = privateCopy(path);
  try {
    const file = openSqlite(copy.folder);
    const commit = (): never => {
      throw new Error(`${path} cannot be written: export it, or copy its folder to another disk`);
    };
    const close = () => {
      file.close();
      copy.remove();
    };
    return { file: { ...file, commit, close }, locks: copy.folder };
  } catch (error) {
    copy.remove();
    throw error;
  }
}

import type { Change } from "../changes.ts";
import type { Place } from "../owner.ts";
import { Store } from "../wasm/aforesaid.js";
import { alone } from "./lock.ts";
import { openSqlite } from "./sqlite.ts";

/** SQLite tells nobody of a commit, so it is looked for. */
const POLL_MILLIS = 250;

/** A store in a folder, shared with any other process that opens it. */
export async function openPlace(folder: string, onChange: (change: Change) => void): Promise<Place> {
  const file = openSqlite(folder);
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
    alone: (name, signal, work) => alone(folder, name, work, signal),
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

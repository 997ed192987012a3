import { useEffect } from "preact/hooks";
import type { Library } from "./library.ts";
import { refresh, useQuery } from "./tasks.ts";
import { words } from "./words/index.ts";

const POLL_MILLIS = 2000;

/** The work that follows an import, which may take minutes. Memories appear as it goes. */
export function Backlog({ library }: { library: Library }) {
  const { answer: left } = useQuery(() => library.backlog(), []);
  const busy = left !== undefined && left.messages + left.passages > 0;
  useEffect(() => {
    const timer = busy ? setTimeout(refresh, POLL_MILLIS) : undefined;
    return () => clearTimeout(timer);
  }, [left]);
  if (!busy) return null;
  return (
    <p class="hint">{left.messages > 0 ? words.value.reading(left.messages) : words.value.indexing(left.passages)}</p>
  );
}

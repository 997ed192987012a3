import { signal } from "@preact/signals";
import { useRef } from "preact/hooks";
import { useLibrary } from "../host.ts";
import { useQuery } from "../tasks.ts";
import { words } from "./words.ts";

/** A few messages are done before anyone could read that they are being done. */
const WORTH_MENTIONING = 20;

const steps = signal(0);

export function progressed() {
  steps.value++;
}

export function useBacklog() {
  const library = useLibrary();
  return useQuery(() => library.backlog(), [steps.value]).answer;
}

/** The work that follows an import, which may take minutes. Unless `always`, it says nothing when there is little. */
export function Indexing({ always }: { always?: boolean }) {
  const library = useLibrary();
  const left = useBacklog();
  const model = useQuery(() => library.ready().then(() => true), []);
  const most = useRef(0);
  if (!left || model.failure) return null;

  const count = left.messages + left.passages;
  most.current = count && Math.max(most.current, count);
  if (!always && most.current < WORTH_MENTIONING) return null;
  if (!model.answer) return <p class="hint">{words.loading}</p>;
  if (count === 0) return <p class="hint">{words.indexed}</p>;
  const reading = left.turns > 0 ? words.reading : words.readingReplies;
  return (
    <div class="indexing">
      <p class="hint">{left.messages > 0 ? reading(left.messages) : words.embedding(left.passages)}</p>
      <progress aria-label={words.indexing} value={1 - count / most.current} />
    </div>
  );
}

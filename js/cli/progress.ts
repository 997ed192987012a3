import { setTimeout as sleep } from "node:timers/promises";
import { SingleBar } from "cli-progress";
import { type Aforesaid, AforesaidError, type ImportProgress } from "../public.ts";

const REDRAW_MILLIS = 500;
/** Long enough to read the chats that another program observed just before it closed. */
const CATCH_UP_MILLIS = 5000;

/** On standard error, and only in a terminal. */
const bar = () => new SingleBar({ format: "{bar} {percentage}% {label}", clearOnComplete: true });

export async function showImport<T>(file: string, run: (onProgress: (progress: ImportProgress) => void) => Promise<T>) {
  const shown = bar();
  shown.start(1, 0, { label: file });
  try {
    return await run(({ phase, bytes, totalBytes }) => shown.update(bytes / totalBytes, { label: `${phase} ${file}` }));
  } catch (failure) {
    const { code, message } = AforesaidError.from(failure);
    throw new AforesaidError(code, `${file}: ${message}`);
  } finally {
    shown.stop();
  }
}

export async function waitForIdle(memory: Aforesaid): Promise<void> {
  const left = async () => Object.values(await memory.backlog()).reduce((sum, count) => sum + count);
  const total = await left();
  const shown = bar();
  shown.start(total, 0, { label: "finding memories and indexing by meaning (safe to interrupt)" });
  const idle = memory.idle().then(() => true);
  try {
    while (!(await Promise.race([idle, sleep(REDRAW_MILLIS, false, { ref: false })]))) {
      shown.update(Math.max(0, total - (await left())));
    }
  } finally {
    shown.stop();
  }
}

/** Gives unread chats a moment to become memories, and says so if some are left. */
export async function catchUp(memory: Aforesaid): Promise<void> {
  if ((await memory.backlog()).messages === 0) return;
  await Promise.race([memory.idle(), sleep(CATCH_UP_MILLIS, undefined, { ref: false })]);
  const { messages } = await memory.backlog();
  if (messages > 0) console.error(`aforesaid: ${messages} messages are yet to be read for memories; import again to finish`);
}

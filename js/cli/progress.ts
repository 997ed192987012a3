import { setTimeout as sleep } from "node:timers/promises";
import { SingleBar } from "cli-progress";
import type { Aforesaid, ImportProgress } from "../public.ts";

const REDRAW_MILLIS = 500;
const STEPS = 1000;
const POLL_MILLIS = 50;
/** In messages: a few seconds' work. */
const MOST_TO_CATCH_UP = 200;

/** On standard error, and only in a terminal. */
const bar = () =>
  new SingleBar({ format: "{bar} {percentage}%, {eta_formatted} left: {label}", clearOnComplete: true });

export async function showImport<T>(run: (onProgress: (progress: ImportProgress) => void) => Promise<T>) {
  const shown = bar();
  shown.start(STEPS, 0, { label: "" });
  try {
    return await run(({ phase, share }) => shown.update(share * STEPS, { label: phase }));
  } finally {
    shown.stop();
  }
}

export async function waitForIdle(memory: Aforesaid): Promise<void> {
  const left = () => memory.backlog().then(({ messages, passages }) => messages + passages);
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

/** Reads the few chats that another program observed just before it closed. Of a long backlog it only warns. */
export async function catchUp(memory: Aforesaid): Promise<void> {
  const unread = async () => (await memory.backlog()).messages;
  const backlog = await unread();
  if (backlog > MOST_TO_CATCH_UP) {
    console.error(`aforesaid: ${backlog} messages are yet to be read for memories; \`aforesaid check\` finishes that`);
  } else if (backlog > 0) {
    const idle = memory.idle();
    do await Promise.race([idle, sleep(POLL_MILLIS)]);
    while ((await unread()) > 0);
  }
}

// Saying what has just been remembered, with a way to take it back.

import { effect, signal } from "@preact/signals-core";
import type { Memory } from "../../js/index.ts";
import { say } from "./assets.ts";
import { ask, revision } from "./engine.ts";
import { notify } from "./notices.ts";

/** Times are stored to the second. */
const SLACK_MILLIS = 1000;

const announced = new Set<string>();

function announce({ id, text, evidence }: Memory) {
  announced.add(id);
  const undo = async () => {
    if (await ask("undo", { said: [id] })) notify({ text: say("undone"), said: text });
  };
  // Undoing a repeat would take away what was known before.
  const action = evidence.length === 1 ? { name: say("undo"), run: undo } : undefined;
  notify({ text: say("remembered"), said: text, action });
}

export async function remember(text: string, scope: string) {
  const memory = await ask("remember", text, { scope });
  if (memory) announce(memory);
}

/** Memories are found some time after their turn is saved. This announces those said in a chat from `since` on. */
export function watchForMemories(conversation: string) {
  const since = signal<number | undefined>(undefined);
  async function check(from: number) {
    const memories = await ask("memoriesOf", conversation);
    const isNews = ({ id, status, evidence: [first] }: Memory) =>
      status === "active" &&
      !announced.has(id) &&
      first?.conversation === conversation &&
      Date.parse(first.at ?? "") >= from - SLACK_MILLIS;
    for (const memory of memories?.filter(isNews) ?? []) announce(memory);
  }
  const stop = effect(() => {
    revision.value;
    if (since.value !== undefined) check(since.value);
  });
  return { since, stop };
}

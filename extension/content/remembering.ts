// Saying what has just been remembered, with a way to take it back.

import { effect, signal } from "@preact/signals-core";
import type { Aforesaid, Memory } from "../../js/index.ts";
import { changeBackupRecord, isWithin, readBackupRecord, WEEK } from "../backup.ts";
import { say } from "./assets.ts";
import { ask, revision, show } from "./engine.ts";
import { notify } from "./notices.ts";

/** Times are stored to the second. */
const SLACK_MILLIS = 1000;

const announced = new Set<string>();

let isReminding = false;

/** It says that it was undone only if it was. */
export function undoing(
  receipt: Parameters<Aforesaid["undo"]>[0],
  said: string,
  done: "undone" | "takenBack" = "takenBack",
) {
  async function run() {
    const isUndone = await ask("undo", receipt);
    notify({ text: say(isUndone ? done : "notUndone"), said });
  }
  return { name: say("undo"), run };
}

function announce({ id, text, evidence, suggestsCore }: Memory) {
  announced.add(id);
  async function addAlways() {
    const receipt = await ask("addAlways", id);
    notify({
      text: say(receipt ? "addedAlways" : "notChanged"),
      said: text,
      actions: receipt && [undoing(receipt, text)],
    });
  }
  const offer = suggestsCore ? [{ name: say("addAlways"), run: addAlways }] : [];
  // Undoing a repeat would take away what was known before, and the offer was made the first time.
  const actions = evidence.length === 1 ? [...offer, undoing({ said: [id] }, text, "undone")] : [];
  notify({ text: say("remembered"), said: text, actions });
  if (isReminding) return;
  isReminding = true;
  // An orphan has no storage.
  remindOfBackup()
    .catch(() => {})
    .finally(() => (isReminding = false));
}

async function remindOfBackup() {
  const { enabled, declined, remindedAt } = await readBackupRecord();
  if (enabled || declined || isWithin(WEEK, remindedAt) || !(await ask("isOnlyCopy"))) return;
  await changeBackupRecord({ remindedAt: Date.now() });
  const decline = { name: say("noBackup"), run: () => changeBackupRecord({ declined: true }) };
  notify({
    text: say("onlyCopy"),
    actions: [{ name: say("chooseBackup"), run: () => show("backup") }, decline],
    stays: true,
  });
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

// The tab's side of the link to the engine.

import { signal } from "@preact/signals-core";
import type { Chat } from "../../js/index.ts";
import { describeFailure, type Failure } from "../../ui/library.ts";
import { linkToEngine, tellBackground, withReconnect } from "../engine/link.ts";
import { type ChatEvents, type ChatService, type IconState, type Notice, overPort } from "../engine/protocol.ts";

/** Goes up whenever asking again may give another answer. */
export const revision = signal(0);

/** The calls whose last attempt failed, so that the strip can say so. A recall that works must not hide a lost save. */
export const failures = signal<Partial<Record<keyof ChatService, Failure>>>({});

const service = linkToEngine<ChatService, ChatEvents>({ changed: () => void revision.value++ }, overPort);

/** Turns that are not known to be committed, oldest first. */
const unsaved = new Set<Chat>();
let saving: Promise<unknown> = Promise.resolve();

/** Resolves to undefined on failure: nothing of ours may throw into the page. */
export async function ask<Name extends keyof ChatService>(name: Name, ...request: Parameters<ChatService[Name]>) {
  // Every call is safe to repeat.
  const call = () => withReconnect(async () => (await service()).$call(name, ...(request as never)));
  try {
    const answer = await (name === "observe" ? inTurn(request[0] as Chat, call) : call());
    if (failures.peek()[name]) failures.value = { ...failures.peek(), [name]: undefined };
    return answer as Awaited<ReturnType<ChatService[Name]>>;
  } catch (error) {
    failures.value = { ...failures.peek(), [name]: describeFailure(error) };
    return undefined;
  }
}

/** Starts the engine if the browser has unloaded it, so that it is warm by the time there is a draft. */
export function wakeEngine() {
  ask("ready");
}

/** Sets this tab's toolbar icon, and has an open panel look at the tab again. */
export function report(state: IconState) {
  tell({ notice: "state", state });
}

/** Opens, in a new tab, the chat that something was said in, or the library if claude.ai does not have it. */
export async function openSource(source: { conversation: string; memory?: string }) {
  tell({ notice: "open", ...source, onSite: (await ask("originOf", source.conversation)) === "observed" });
}

/** Opens one of the extension's own pages. */
export function show(page: "welcome" | "backup") {
  tell({ notice: "show", page });
}

/** An orphan has nobody to tell. */
function tell(notice: Notice) {
  tellBackground(notice).catch(() => {});
}

/** One save at a time: a repeated one must not overtake the edit or the move that followed it. */
function inTurn<T>(chat: Chat, save: () => Promise<T>) {
  unsaved.add(chat);
  const saved = saving.then(save).finally(() => unsaved.delete(chat));
  saving = saved.catch(() => {});
  return saved;
}

/** A closing tab cannot wait for the engine to start, so the background sees to what is left. */
export function handOver() {
  if (unsaved.size > 0) tell({ notice: "unsaved", chats: [...unsaved] });
}

// The part of the engine that the interface uses, whether it is in this page's worker or the extension's.

import type { Aforesaid } from "../js/index.ts";

export const READS = [
  "list",
  "count",
  "facets",
  "search",
  "highlight",
  "get",
  "history",
  "actions",
  "review",
  "overview",
  "conversation",
  "chats",
  "messages",
  "sent",
  "unseen",
  "snippets",
  "scopes",
  "settings",
  "recall",
  "handOff",
  "export",
  "notices",
  "syncStatus",
  "backlog",
  "ready",
  "idle",
] as const;
export const WRITES = [
  "remember",
  "confirm",
  "edit",
  "rate",
  "merge",
  "check",
  "summarise",
  "moveChats",
  "keep",
  "forget",
  "configure",
  "verify",
  "dismissNotices",
  "clear",
  "startSync",
  "sync",
  "stopSync",
] as const;

export type Library = Pick<Aforesaid, (typeof READS | typeof WRITES)[number] | "import" | "onChange">;

export type SourcedRecall = Awaited<ReturnType<typeof recallWithSources>>;
export type Source = Awaited<ReturnType<typeof sourceOf>>;

export async function sourceOf(library: Library, conversation: string | undefined) {
  const chat = conversation === undefined ? undefined : await library.conversation(conversation);
  return { title: chat?.title, isNote: chat?.origin === "remembered" };
}

export async function recallWithSources(library: Library, ...request: Parameters<Library["recall"]>) {
  const { items, suggestions, ...block } = await library.recall(...request);
  const sourced = (some: typeof items) =>
    Promise.all(some.map(async (item) => ({ ...item, source: await sourceOf(library, item.conversation) })));
  return { ...block, items: await sourced(items), suggestions: await sourced(suggestions) };
}

export interface Failure {
  code: string | undefined;
  message: string;
}

/** Whatever was thrown, as plain data. */
export function describeFailure(error: unknown): Failure {
  const { code, message } = Object(error);
  return { code: typeof code === "string" ? code : undefined, message: String(message ?? error) };
}

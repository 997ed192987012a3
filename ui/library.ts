// The part of the engine that the interface uses, whether it is in this page's worker or the extension's.

import type { Aforesaid, RecallItem, RecallOptions } from "../js/index.ts";
import { beingForgotten } from "./waiting.ts";

export const READS = [
  "list",
  "count",
  "facets",
  "search",
  "highlight",
  "get",
  "history",
  "actions",
  "mentions",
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
  "change",
  "undo",
  "check",
  "summarise",
  "moveChats",
  "keep",
  "forget",
  "undoImport",
  "eraseMentions",
  "keepMentions",
  "lift",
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
export type SourcedItem = SourcedRecall["items"][number];
export type Source = Awaited<ReturnType<typeof sourceOf>>;

export async function sourceOf(library: Library, conversation: string | undefined) {
  const chat = conversation === undefined ? undefined : await library.conversation(conversation);
  return { title: chat?.title, isNote: chat?.origin === "remembered", isClaudes: chat?.origin === "proposed" };
}

/** A line that costs more than this is a long quotation. */
const LONG_TOKENS = 45;

/** Of a long quotation, the part that matched, with an ellipsis where there is more. */
function briefOf({ excerpt, tokens }: RecallItem) {
  if (!excerpt || tokens <= LONG_TOKENS) return undefined;
  const { quote, matched } = excerpt;
  if (matched === quote) return undefined;
  return `${quote.startsWith(matched) ? "" : "… "}${matched}${quote.endsWith(matched) ? "" : " …"}`;
}

export async function recallWithSources(library: Library, prompt: string, options: RecallOptions = {}) {
  const { memories, chats } = beingForgotten();
  const { items, suggestions, ...block } = await library.recall(prompt, {
    ...options,
    exclude: [...(options.exclude ?? []), ...memories],
    excludeConversations: [...(options.excludeConversations ?? []), ...chats],
  });
  const sourced = async (item: RecallItem) => ({
    ...item,
    brief: briefOf(item),
    source: await sourceOf(library, item.conversation),
  });
  const all = (some: RecallItem[]) => Promise.all(some.map(sourced));
  return { ...block, items: await all(items), suggestions: await all(suggestions) };
}

export function handOff(library: Library, conversation: string) {
  return library.handOff(conversation, { exclude: beingForgotten().memories });
}

export interface Failure {
  code: string | undefined;
  reason?: string | undefined;
  message: string;
}

/** Whatever was thrown, as plain data. */
export function describeFailure(error: unknown): Failure {
  const { code, reason, message } = Object(error);
  const text = (value: unknown) => (typeof value === "string" ? value : undefined);
  return { code: text(code), reason: text(reason), message: String(message ?? error) };
}

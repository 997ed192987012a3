// What each kind of client gets from the engine.

import type { Aforesaid, Chat } from "../../js/index.ts";
import { describeFailure, recallWithSources, sourceOf, WRITES } from "../../ui/library.ts";
import { isOnlyCopy } from "../backup.ts";
import type { Housing, Keeper } from "./keeper.ts";
import { type ChatService, type Errands, type LibraryEvents, type LibraryService, TAB_CALLS } from "./protocol.ts";

/** Long enough for the browser to have read a backup from its address. */
const KEEP_BACKUP_MILLIS = 10 * 60_000;

const invoke = (name: Exclude<keyof Aforesaid, "claudeCode">, request: unknown[]) => (engine: Aforesaid) =>
  Reflect.apply(engine[name], engine, request) as Promise<unknown>;

/** A page that shows no Project may only be hiding it, so a chat that is filed under one of this account's stays there. */
async function scopeOf(engine: Aforesaid, conversation: string | undefined, shown: string | undefined) {
  const filed = conversation && (await engine.conversation(conversation))?.scope;
  return filed?.startsWith(`${shown}/`) ? filed : shown;
}

async function observe(engine: Aforesaid, chat: Chat) {
  return engine.observe({ ...chat, scope: await scopeOf(engine, chat.id, chat.scope) });
}

/** To have nothing left to act on is no fault of the extension's. */
function unlessGone(error: unknown) {
  if (describeFailure(error).code !== "not_found") throw error;
  return false;
}

export function chatService(keeper: Keeper): ChatService {
  const briefly = keeper.useBriefly.bind(keeper);
  const passed = TAB_CALLS.map((name) => [name, (...request: unknown[]) => briefly(invoke(name, request))]);
  return {
    ...Object.fromEntries(passed),
    ready: () => keeper.use((engine) => engine.ready()),
    observe: (chat) => briefly((engine) => observe(engine, chat)),
    recall: (prompt, options = {}) =>
      briefly(async (engine) =>
        recallWithSources(engine, prompt, {
          ...options,
          scope: await scopeOf(engine, options.conversation, options.scope),
        }),
      ),
    sourceOf: (conversation) => briefly((engine) => sourceOf(engine, conversation)),
    originOf: (conversation) => briefly(async (engine) => (await engine.conversation(conversation))?.origin),
    memoriesOf: (conversation) =>
      briefly(async (engine) => {
        const lists = (["active", "pending"] as const).map((status) => engine.list({ conversation, status }));
        return (await Promise.all(lists)).flat();
      }),
    nameScope: (scope, name) =>
      briefly(async (engine) => {
        const { scopeNames } = await engine.settings();
        if (!scopeNames[scope]) await engine.configure({ scopeNames: { ...scopeNames, [scope]: name } });
      }),
    dismiss: (id) => briefly((engine) => engine.change([{ dismiss: { id } }])),
    addAlways: (id) =>
      briefly(async (engine) => {
        const [{ suggestsCore }, changes] = [await engine.get(id), { tier: "core" } as const];
        return suggestsCore ? engine.change([{ edit: { id, changes } }]) : undefined;
      }).catch((error) => unlessGone(error) || undefined),
    isOnlyCopy: () => briefly(isOnlyCopy),
    undo: (receipt) => briefly((engine) => engine.undo(receipt).then(() => true, unlessGone)),
  };
}

export function libraryService(keeper: Keeper, housing: Housing, progress: LibraryEvents["progress"]): LibraryService {
  const imports = new Map<string, AbortController>();
  return {
    async call(name, request) {
      const writes = WRITES.some((other) => other === name);
      const answer = await keeper[writes || name === "export" ? "useAtLength" : "use"](invoke(name, request));
      if (writes) housing.written(false);
      return answer;
    },
    // The import goes on when its page is closed.
    async import(ticket, files, options) {
      const cancelling = new AbortController();
      imports.set(ticket, cancelling);
      const { signal } = cancelling;
      const report = await keeper
        .useAtLength((engine) => engine.import(files, { ...options, signal, onProgress: (it) => progress(ticket, it) }))
        .finally(() => imports.delete(ticket));
      housing.written(report.messages + report.notes + report.pending > 0);
      return report;
    },
    cancel: (ticket) => imports.get(ticket)?.abort(),
  };
}

export function errands(keeper: Keeper): Errands {
  return {
    async save(chats) {
      for (const chat of chats) await keeper.useBriefly((engine) => observe(engine, chat));
    },
    prepareBackup: (preferences) =>
      keeper.useAtLength(async (engine) => {
        if ((await engine.scopes()).length === 0) return undefined;
        const address = URL.createObjectURL(await engine.export({ format: "jsonl", preferences }));
        setTimeout(() => URL.revokeObjectURL(address), KEEP_BACKUP_MILLIS);
        return address;
      }),
  };
}

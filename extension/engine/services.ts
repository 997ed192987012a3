// What each kind of client gets from the engine.

import type { Aforesaid, Chat } from "../../js/index.ts";
import { describeFailure, recallWithSources, sourceOf, WRITES } from "../../ui/library.ts";
import { isOnlyCopy } from "../backup.ts";
import {
  type BackgroundService,
  type ChatService,
  type LibraryEvents,
  type LibraryService,
  TAB_CALLS,
} from "./protocol.ts";
import type { HostDocument, Supervisor } from "./supervisor.ts";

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

export function chatService(supervisor: Supervisor): ChatService {
  const runShort = supervisor.runShort.bind(supervisor);
  const passed = TAB_CALLS.map((name) => [name, (...request: unknown[]) => runShort(invoke(name, request))]);
  return {
    ...Object.fromEntries(passed),
    ready: () => supervisor.run((engine) => engine.ready()),
    observe: (chat) => runShort((engine) => observe(engine, chat)),
    recall: (prompt, options = {}) =>
      runShort(async (engine) =>
        recallWithSources(engine, prompt, {
          ...options,
          scope: await scopeOf(engine, options.conversation, options.scope),
        }),
      ),
    sourceOf: (conversation) => runShort((engine) => sourceOf(engine, conversation)),
    originOf: (conversation) => runShort(async (engine) => (await engine.conversation(conversation))?.origin),
    memoriesOf: (conversation) =>
      runShort(async (engine) => {
        const lists = (["active", "pending"] as const).map((status) => engine.list({ conversation, status }));
        return (await Promise.all(lists)).flat();
      }),
    nameScope: (scope, name) =>
      runShort(async (engine) => {
        const { scopeNames } = await engine.settings();
        if (!scopeNames[scope]) await engine.configure({ scopeNames: { ...scopeNames, [scope]: name } });
      }),
    dismiss: (id) => runShort((engine) => engine.change([{ dismiss: { id } }])),
    addAlways: (id) =>
      runShort(async (engine) => {
        const [{ suggestsCore }, changes] = [await engine.get(id), { tier: "core" } as const];
        return suggestsCore ? engine.change([{ edit: { id, changes } }]) : undefined;
      }).catch((error) => unlessGone(error) || undefined),
    isOnlyCopy: () => runShort(isOnlyCopy),
    undo: (receipt) => runShort((engine) => engine.undo(receipt).then(() => true, unlessGone)),
  };
}

export function libraryService(
  supervisor: Supervisor,
  host: HostDocument,
  progress: LibraryEvents["progress"],
): LibraryService {
  const imports = new Map<string, AbortController>();
  return {
    async call(name, request) {
      const writes = WRITES.some((other) => other === name);
      const answer = await supervisor[writes || name === "export" ? "runLong" : "run"](invoke(name, request));
      if (writes) host.written(false);
      return answer;
    },
    // The import goes on when its page is closed.
    async import(ticket, files, options) {
      const cancelling = new AbortController();
      imports.set(ticket, cancelling);
      const { signal } = cancelling;
      const report = await supervisor
        .runLong((engine) => engine.import(files, { ...options, signal, onProgress: (it) => progress(ticket, it) }))
        .finally(() => imports.delete(ticket));
      host.written(report.messages + report.notes + report.pending > 0);
      return report;
    },
    cancel: (ticket) => imports.get(ticket)?.abort(),
  };
}

export function backgroundService(supervisor: Supervisor): BackgroundService {
  return {
    async save(chats) {
      for (const chat of chats) await supervisor.runShort((engine) => observe(engine, chat));
    },
    prepareBackup: (preferences) =>
      supervisor.runLong(async (engine) => {
        if ((await engine.scopes()).length === 0) return undefined;
        const address = URL.createObjectURL(await engine.export({ format: "jsonl", preferences }));
        setTimeout(() => URL.revokeObjectURL(address), KEEP_BACKUP_MILLIS);
        return address;
      }),
  };
}

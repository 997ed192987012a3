// What each kind of client gets from the engine.

import type { Aforesaid, Chat } from "../../js/index.ts";
import { READS, recallWithSources, WRITES } from "../../ui/library.ts";
import type { Keeper } from "./keeper.ts";
import {
  type ChatService,
  type Errands,
  type LibraryEvents,
  type LibraryService,
  TAB_READS,
  TAB_WRITES,
} from "./protocol.ts";

/** Long enough for the browser to have read a backup from its address. */
const KEEP_BACKUP_MILLIS = 10 * 60_000;

const invoke = (name: keyof Aforesaid, request: unknown[]) => (engine: Aforesaid) =>
  Reflect.apply(engine[name], engine, request) as Promise<unknown>;

/** A page that shows no Project may only be hiding it, so a chat that is filed under one of this account's stays there. */
async function scopeOf(engine: Aforesaid, conversation: string | undefined, shown: string | undefined) {
  const filed = conversation && (await engine.conversation(conversation))?.scope;
  return filed?.startsWith(`${shown}/`) ? filed : shown;
}

async function observe(engine: Aforesaid, chat: Chat) {
  return engine.observe({ ...chat, scope: await scopeOf(engine, chat.id, chat.scope) });
}

export function chatService(keeper: Keeper): ChatService {
  const read = keeper.useBriefly.bind(keeper);
  const write: typeof read = (call) => read(call).finally(keeper.wrote);
  const passed = (names: readonly (keyof Aforesaid)[], through: typeof read) =>
    names.map((name) => [name, (...request: unknown[]) => through(invoke(name, request))]);
  return {
    ...Object.fromEntries([...passed(TAB_READS, read), ...passed(TAB_WRITES, write)]),
    ready: () => keeper.use((engine) => engine.ready()),
    observe: (chat) => write((engine) => observe(engine, chat)),
    recall: (prompt, options = {}) =>
      read(async (engine) =>
        recallWithSources(engine, prompt, {
          ...options,
          scope: await scopeOf(engine, options.conversation, options.scope),
        }),
      ),
    originOf: (conversation) => read(async (engine) => (await engine.conversation(conversation))?.origin),
    memoriesOf: (conversation) =>
      read(async (engine) => {
        const lists = await Promise.all([engine.list(), engine.list({ status: "pending" })]);
        return lists.flat().filter(({ evidence }) => evidence.some((it) => it.conversation === conversation));
      }),
    setStatus: (id, status) => write((engine) => engine.edit(id, { status })),
    // Every tab asks as it opens, and only the user's answer is news to the others.
    bindAccount: (organisation, answer) =>
      (answer?.confirmed === undefined ? read : write)((engine) => engine.bindAccount(organisation, answer)),
  };
}

export function libraryService(keeper: Keeper, progress: LibraryEvents["progress"]): LibraryService {
  const imports = new Map<string, AbortController>();
  return {
    async call(name, request) {
      const call = invoke(name, request);
      if (WRITES.some((other) => other === name)) return keeper.useAtLength(call).finally(keeper.wrote);
      if (!READS.some((other) => other === name)) throw new Error(`the library has no call named ${name}`);
      return name === "export" ? keeper.useAtLength(call) : keeper.use(call);
    },
    // The import goes on when its page is closed.
    import(ticket, files, options) {
      const cancelling = new AbortController();
      imports.set(ticket, cancelling);
      const { signal } = cancelling;
      return keeper
        .useAtLength((engine) => engine.import(files, { ...options, signal, onProgress: (it) => progress(ticket, it) }))
        .finally(() => {
          imports.delete(ticket);
          keeper.wrote();
        });
    },
    cancel: (ticket) => imports.get(ticket)?.abort(),
  };
}

export function errands(keeper: Keeper): Errands {
  return {
    async save(chats) {
      for (const chat of chats) await keeper.useBriefly((engine) => observe(engine, chat)).finally(keeper.wrote);
    },
    prepareBackup: () =>
      keeper.useAtLength(async (engine) => {
        if ((await engine.scopes()).length === 0) return undefined;
        const address = URL.createObjectURL(await engine.export({ format: "jsonl" }));
        setTimeout(() => URL.revokeObjectURL(address), KEEP_BACKUP_MILLIS);
        return address;
      }),
  };
}

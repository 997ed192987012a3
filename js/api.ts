import { type Guard, type Send, sender } from "./calls.ts";
import type { Change, Listeners } from "./changes.ts";
import { claudeCodeApi } from "./claude-code.ts";
import { AforesaidError, check } from "./errors.ts";
import { fileApi } from "./files/api.ts";
import type { Owner } from "./owner.ts";
import type { LoadProgress } from "./pack.ts";
import { syncApi } from "./sync/api.ts";
import type * as core from "./wasm/aforesaid.js";

export interface OpenOptions {
  /** A database name in a browser, a folder in Node, or ":memory:". */
  store?: string;
  /** Another model pack's folder or URL. With null no model is loaded: calls go by keyword, and background work waits. */
  model?: string | URL | null;
  /** Follows the loading of the model, which in a browser goes on after `open` resolves. */
  onProgress?: (progress: LoadProgress) => void;
}

export function checkOpenOptions(options: OpenOptions): OpenOptions {
  check(typeof options === "object" && options !== null, "open: expected an object of options");
  const { store, model, onProgress, ...unknown } = options;
  check(
    Object.keys(unknown).length === 0,
    `open: unknown option ${Object.keys(unknown)}, expected store, model or onProgress`,
  );
  check(store === undefined || (typeof store === "string" && store !== ""), "store: expected a name");
  check(
    model === undefined || model === null || typeof model === "string" || model instanceof URL,
    "model: expected a folder or URL",
  );
  check(onProgress === undefined || typeof onProgress === "function", "onProgress: expected a function");
  return options;
}

export type Settings = Required<core.Settings & core.DeviceSettings>;

type Changes<T> = { [Key in keyof T]?: (T[Key] extends unknown[] ? T[Key] : Changes<T[Key]>) | null };

/** An open store. `docs/api.md` is a guide to its calls. */
export type Aforesaid = ReturnType<typeof createApi>;

export function createApi(owner: Owner, listeners: Listeners, release: () => void) {
  let closing: Promise<void> | undefined;
  const closed = () => new AforesaidError("closed", "this store has been closed");
  const guard: Guard = async (call) => {
    if (closing) throw closed();
    try {
      return await call();
    } catch (error) {
      throw AforesaidError.from(error, closing ? "closed" : "internal");
    }
  };
  const send: Send = (request) => guard(() => sender(owner.call)(request));

  return {
    /** Commits a chat's messages. Safe to repeat with the same, a longer or a partial list. Memories follow: see `idle`. */
    observe: (chat: core.Chat) => send({ observe: chat ?? null }),
    /** Stores an active, confirmed memory. */
    remember: (text: string, options: core.RememberOptions = {}) => send({ remember: { text, options } }),
    /** The block to put before a prompt, which may be "". Changes nothing. */
    recall: (prompt: string, options: core.RecallOptions = {}) => send({ recall: { prompt, options } }),
    /** A brief for continuing a chat in a new one: its purpose, decisions, open to-dos and last turns. */
    handOff: (conversation: string, options: core.HandOffOptions = {}) => send({ handOff: { conversation, options } }),
    /** Records that a chat was sent these memories, for a block that never comes back in an observed message. */
    markUsed: (ids: string[], options: { conversation: string }) => send({ markUsed: { ...options, ids } }),
    search: (query: string, options: core.SearchOptions = {}) => send({ search: { query, options } }),
    /** Newest first. By default the active memories of all scopes. */
    list: (options: core.ListOptions = {}) => send({ list: options }),
    /** How long that list would be with no limit or offset. */
    count: (options: core.ListOptions = {}) => send({ count: options }),
    /** The subjects and tags of the active memories, the commonest first. */
    facets: (options: core.Within = {}) => send({ facets: options }),
    /** For each text, the start and end of each run of words that match the query. */
    highlight: (query: string, texts: string[]) => send({ highlight: { query, texts } }),
    /** The texts without any word that may be a secret, and with personal details hidden if the settings ask for that. */
    mask: (texts: string[]) => send({ mask: { texts } }),
    /** What waits for the user's word, the most useful first. */
    review: (options: core.ReviewOptions = {}) => send({ review: options }),
    overview: (options: core.Within = {}) => send({ overview: options }),
    get: (id: string) => send({ get: { id } }),
    /** Every memory on this one's topic, oldest first. */
    history: (id: string) => send({ history: { id } }),
    /** What was done to a memory and not undone, oldest first. */
    actions: (id: string) => send({ actions: { id } }),
    /** Sends a chat to the summariser now, and gives the pending memories that come of it. */
    summarise: (conversation: string) => guard(() => owner.summarise(conversation)),
    /** Makes a memory active, and answers its "to verify" question with yes. */
    confirm: (id: string) => send({ confirm: { id } }),
    /** A thumb up or down. */
    rate: (id: string, helpful: boolean) => send({ rate: { id, helpful } }),
    edit: (id: string, changes: core.Edit) => send({ edit: { id, changes } }),
    /** Keeps the first memory, with `text` if given. The others become its history. */
    merge: (ids: string[], options: { text?: string } = {}) => send({ merge: { ...options, ids } }),
    /** Makes all of these changes or none, and gives what `undo` needs. */
    change: (alterations: core.Alteration[]) => send({ change: alterations ?? null }),
    /** Takes back a change as if it had never been made, or with `said`, that something was said. */
    undo: (receipt: core.Receipt) => send({ undo: receipt ?? null }),
    /** Makes a pending memory of each new point in somebody else's text, such as Claude's summary of a chat. */
    propose: (text: string, options: core.ProposeOptions = {}) => send({ propose: { text, options } }),
    /** Keeps a text whole, in place of any other of that name. It is never recalled on its own. */
    keep: (name: string, text: string, options: { scope?: string } = {}) => send({ keep: { ...options, name, text } }),
    snippets: (options: core.Within = {}) => send({ snippets: options }),
    /** Archives a finished subject, and gives the number of its memories. */
    archive: (subject: string, options: { scope?: string } = {}) => send({ archive: { ...options, subject } }),
    /** Erases a memory, a chat or a scope for good. */
    forget: (what: core.Forget) => send({ forget: what ?? null }),
    /** What still mentions something forgotten. None of it is sent until it is kept. */
    mentions: () => send("mentions"),
    eraseMentions: (ids: string[]) => send({ eraseMentions: { ids } }),
    keepMentions: (ids: string[]) => send({ keepMentions: { ids } }),
    /** Lifts the `bars` of an import's report, so that importing again brings in what was left out as forgotten. */
    lift: (bars: string[]) => send({ lift: { bars } }),
    /** A scope's facts and preferences as flat pairs, within 300 tokens. */
    profile: (options: { scope?: string } = {}) => send({ profile: options }),
    /** The health check. It deletes nothing. */
    check: (options: { scope?: string } = {}) => send({ check: options }),
    /** A chat's title, scope and summary. */
    conversation: (id: string) => send({ conversation: { id } }),
    /** Newest first. */
    chats: (options: core.ChatsOptions = {}) => send({ chats: options }),
    messages: (conversation: string, options: core.MessagesOptions = {}) =>
      send({ messages: { conversation, options } }),
    /** Moves chats with their memories, and gives how many moved. */
    moveChats: (ids: string[], scope: string) => send({ moveChats: { ids, scope } }),
    /** How many memories a chat has been sent. */
    sent: (conversation: string) => send({ sent: { conversation } }),
    /** Those of these chats that were never stored. */
    unseen: (ids: string[]) => send({ unseen: { ids } }),
    scopes: () => send("scopes"),
    /** The scope of a claude.ai organisation. */
    bindAccount: (organisation: string, options: { confirmed?: boolean } = {}) =>
      send({ bindAccount: { ...options, organisation } }),
    settings: () => send("settings"),
    /** Changes the settings named. Null restores a default. */
    configure: (changes: Changes<Settings>) => send({ configure: changes ?? null }),
    claudeCode: claudeCodeApi(send),
    ...fileApi(owner, guard),
    ...syncApi(owner, guard, listeners),
    /** One unit vector for each text. */
    embed: (texts: string[]) =>
      guard(() => {
        check(
          Array.isArray(texts) && [...texts].every((text) => typeof text === "string"),
          "embed: expected an array of strings",
        );
        return owner.embed(texts);
      }),
    /** Calls `listener` after each change to the store, by any tab or process. Gives a function that stops that. */
    onChange(listener: (change: Change) => void): () => void {
      if (closing) throw closed();
      check(typeof listener === "function", "onChange: expected a function");
      return listeners.add(listener);
    },
    /** What happened to the store that its user should know, the gravest first. */
    notices: () => send("notices"),
    dismissNotices: () => send("dismissNotices"),
    /** Reads every record, and rebuilds what is derived. Only with `discard` are damaged records removed. */
    verify: (options: { discard?: boolean } = {}) => send({ verify: options }),
    /** Empties the store, of tombstones and settings too. */
    clear: () => send("clear"),
    /** What the background work has left to do. */
    backlog: () => send("backlog"),
    /** Resolves when the model is up. Until then, recall and search go by keyword alone. */
    ready: () => guard(() => owner.ready()),
    /** Resolves when the background work is done: every message read for memories, and embedded. */
    idle: () => guard(() => owner.idle()),
    /** Waits for calls under way. Unfinished background work resumes at the next `open`. */
    close: (): Promise<void> => {
      closing ??= owner.close().finally(release);
      return closing;
    },
  };
}

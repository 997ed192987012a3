import type { Guard } from "./calls.ts";
import type { Change, Listeners } from "./changes.ts";
import { claudeCodeApi } from "./claude-code.ts";
import { AforesaidError, check } from "./errors.ts";
import { fileApi } from "./files/api.ts";
import { toJson } from "./json.ts";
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
  const send = <T>(request: core.Request, writes: boolean) =>
    guard(() => owner.call(toJson(request), writes)) as Promise<T>;
  const read = <T>(request: core.Request) => send<T>(request, false);
  const write = <T>(request: core.Request) => send<T>(request, true);

  return {
    /** Commits a chat's messages. Safe to repeat with the same, a longer or a partial list. Memories follow: see `idle`. */
    observe: (chat: core.Chat) => write<core.Observed>({ observe: chat ?? null }),
    /** Stores an active, confirmed memory. */
    remember: (text: string, options: core.RememberOptions = {}) => write<core.Memory>({ remember: { text, options } }),
    /** The block to put before a prompt, which may be "". Changes nothing. */
    recall: (prompt: string, options: core.RecallOptions = {}) => read<core.Recall>({ recall: { prompt, options } }),
    /** A brief for continuing a chat in a new one: its purpose, decisions, open to-dos and last turns. */
    handOff: (conversation: string, options: core.HandOffOptions = {}) =>
      read<core.HandOff>({ handOff: { conversation, options } }),
    /** Records that a chat was sent these memories, for a block that never comes back in an observed message. */
    markUsed: (ids: string[], options: { conversation: string }) => write<void>({ markUsed: { ...options, ids } }),
    search: (query: string, options: core.SearchOptions = {}) => read<core.Found[]>({ search: { query, options } }),
    /** Newest first. By default the active memories of all scopes. */
    list: (options: core.ListOptions = {}) => read<core.Memory[]>({ list: options }),
    /** How long that list would be with no limit or offset. */
    count: (options: core.ListOptions = {}) => read<number>({ count: options }),
    /** The subjects and tags of the active memories, the commonest first. */
    facets: (options: core.Within = {}) => read<core.Facets>({ facets: options }),
    /** For each text, the start and end of each run of words that match the query. */
    highlight: (query: string, texts: string[]) => read<[number, number][][]>({ highlight: { query, texts } }),
    /** The texts without any word that may be a secret, and with personal details hidden if the settings ask for that. */
    mask: (texts: string[]) => read<string[]>({ mask: { texts } }),
    /** What waits for the user's word, the most useful first. */
    review: (options: core.ReviewOptions = {}) => read<core.ToReview>({ review: options }),
    overview: (options: core.Within = {}) => read<core.Overview>({ overview: options }),
    get: (id: string) => read<core.Memory>({ get: { id } }),
    /** Every memory on this one's topic, oldest first. */
    history: (id: string) => read<core.Memory[]>({ history: { id } }),
    /** What was done to a memory and not undone, oldest first. */
    actions: (id: string) => read<core.Action[]>({ actions: { id } }),
    /** Sends a chat to the summariser now, and gives the pending memories that come of it. */
    summarise: (conversation: string) => guard(() => owner.summarise(conversation)),
    /** Makes a memory active, and answers its "to verify" question with yes. */
    confirm: (id: string) => write<core.Memory>({ confirm: { id } }),
    /** A thumb up or down. */
    rate: (id: string, helpful: boolean) => write<core.Memory>({ rate: { id, helpful } }),
    edit: (id: string, changes: core.Edit) => write<core.Memory>({ edit: { id, changes } }),
    /** Keeps the first memory, with `text` if given. The others become its history. */
    merge: (ids: string[], options: { text?: string } = {}) => write<core.Memory>({ merge: { ...options, ids } }),
    /** Makes all of these changes or none, and gives what `undo` needs. */
    change: (alterations: core.Alteration[]) => write<Required<core.Receipt>>({ change: alterations ?? null }),
    /** Takes back a change as if it had never been made, or with `said`, that something was said. */
    undo: (receipt: core.Receipt) => write<void>({ undo: receipt ?? null }),
    /** Makes a pending memory of each new point in somebody else's text, such as Claude's summary of a chat. */
    propose: (text: string, options: core.ProposeOptions = {}) => write<core.Memory[]>({ propose: { text, options } }),
    /** Keeps a text whole, in place of any other of that name. It is never recalled on its own. */
    keep: (name: string, text: string, options: { scope?: string } = {}) =>
      write<core.Snippet>({ keep: { ...options, name, text } }),
    snippets: (options: core.Within = {}) => read<core.Snippet[]>({ snippets: options }),
    /** Archives a finished subject, and gives the number of its memories. */
    archive: (subject: string, options: { scope?: string } = {}) => write<number>({ archive: { ...options, subject } }),
    /** Erases a memory, a chat or a scope for good. */
    forget: (what: core.Forget) => write<core.Forgotten>({ forget: what ?? null }),
    /** What still mentions something forgotten. None of it is sent until it is kept. */
    mentions: () => read<core.Mention[]>("mentions"),
    eraseMentions: (ids: string[]) => write<void>({ eraseMentions: { ids } }),
    keepMentions: (ids: string[]) => write<void>({ keepMentions: { ids } }),
    /** Lifts the `bars` of an import's report, so that importing again brings in what was left out as forgotten. */
    lift: (bars: string[]) => write<void>({ lift: { bars } }),
    /** A scope's facts and preferences as flat pairs, within 300 tokens. */
    profile: (options: { scope?: string } = {}) => read<Record<string, string>>({ profile: options }),
    /** The health check. It deletes nothing. */
    check: (options: { scope?: string } = {}) => write<core.Checkup>({ check: options }),
    /** A chat's title, scope and summary. */
    conversation: (id: string) => read<core.Conversation | undefined>({ conversation: { id } }),
    /** Newest first. */
    chats: (options: core.ChatsOptions = {}) => read<core.Chats>({ chats: options }),
    messages: (conversation: string, options: core.MessagesOptions = {}) =>
      read<core.Messages>({ messages: { conversation, options } }),
    /** Moves chats with their memories, and gives how many moved. */
    moveChats: (ids: string[], scope: string) => write<number>({ moveChats: { ids, scope } }),
    /** How many memories a chat has been sent. */
    sent: (conversation: string) => read<number>({ sent: { conversation } }),
    /** Those of these chats that were never stored. */
    unseen: (ids: string[]) => read<string[]>({ unseen: { ids } }),
    scopes: () => read<string[]>("scopes"),
    /** The scope of a claude.ai organisation. */
    bindAccount: (organisation: string, options: { confirmed?: boolean } = {}) =>
      write<core.Binding>({ bindAccount: { ...options, organisation } }),
    settings: () => read<Settings>("settings"),
    /** Changes the settings named. Null restores a default. */
    configure: (changes: Changes<Settings>) => write<Settings>({ configure: changes ?? null }),
    claudeCode: claudeCodeApi(read, write),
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
    notices: () => read<core.Notice[]>("notices"),
    dismissNotices: () => write<void>("dismissNotices"),
    /** Reads every record, and rebuilds what is derived. Only with `discard` are damaged records removed. */
    verify: (options: { discard?: boolean } = {}) => write<core.Verified>({ verify: options }),
    /** Empties the store, of tombstones and settings too. */
    clear: () => write<void>("clear"),
    /** What the background work has left to do. */
    backlog: () => read<core.Backlog>("backlog"),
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

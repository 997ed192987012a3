// How the extension behaves on claude.ai. These belong to this browser, so they are not in the store, and sync leaves them alone.

import { computed, signal } from "@preact/signals-core";

/** When memories are added: on every send, once the shortcut was pressed for the draft, or never. Each mode saves chats. */
export const MODES = ["send", "shortcut", "off"] as const;
export type Mode = (typeof MODES)[number];

/** Where nothing is saved or added. A Project goes by its scope. */
export type Pause = "everything" | `project:${string}` | `chat:${string}`;

/**
 * What is kept for each chat: the earlier chats that it is to get nothing from, the lines that were unticked in it, and
 * the messages that it showed during a pause. All go by ids and marks, and never by their text.
 */
export const CHAT_LISTS = ["leftOut", "takenOut", "withheld"] as const;
export type ChatList = (typeof CHAT_LISTS)[number];

export interface Preferences extends Record<ChatList, Record<string, string[] | undefined>> {
  /** Until the user has agreed, nothing on claude.ai is read. */
  consented: boolean;
  mode: Mode;
  paused: Pause[];
  /** The strip shows its list, and not only its summary row. */
  listOpen: boolean;
  /** The chats that were seen to be incognito. */
  incognito: string[];
  /** The versions of the site that sent a message without its block. */
  dropBlocks: string[];
}

const KEY = "preferences";
const DEFAULTS: Preferences = {
  consented: false,
  mode: "send",
  paused: [],
  listOpen: false,
  leftOut: {},
  takenOut: {},
  withheld: {},
  incognito: [],
  dropBlocks: [],
};
const MOST_NOTED = 500;

/** Undefined until `watchPreferences` has read them. */
export const preferences = signal<Preferences | undefined>(undefined);

export const consented = computed(() => preferences.value?.consented);

let writing: Promise<unknown> = Promise.resolve();

export async function readPreferences(): Promise<Preferences> {
  const stored = await chrome.storage.local.get<{ [KEY]?: Preferences }>(KEY);
  return { ...DEFAULTS, ...stored[KEY] };
}

/** Keeps `preferences` current, whichever tab or page changes them. */
export async function watchPreferences() {
  const refresh = async (): Promise<void> => {
    const written = writing;
    await written.catch(() => {});
    const stored = await readPreferences();
    // What is stored would undo a change that was made here meanwhile.
    if (written === writing) preferences.value = stored;
    else await refresh();
  };
  chrome.storage.local.onChanged.addListener((changes) => KEY in changes && refresh());
  await refresh();
}

/** Takes effect here at once, so that a send straight after a pause is paused. */
export function change(edit: (before: Preferences) => Preferences) {
  const shown = preferences.peek();
  if (shown) preferences.value = edit(shown);
  const write = async () => chrome.storage.local.set({ [KEY]: edit(await readPreferences()) });
  writing = writing.then(write, write);
  return writing;
}

export function setMode(mode: Mode) {
  return change((before) => ({ ...before, mode }));
}

export function setListOpen(listOpen: boolean) {
  return change((before) => ({ ...before, listOpen }));
}

export function consent() {
  return change((before) => ({ ...before, consented: true }));
}

export function changeList(list: ChatList, conversation: string, edit: (items: string[]) => string[]) {
  return change((before) => {
    const { [conversation]: old = [], ...others } = before[list];
    const items = [...new Set(edit(old))];
    return { ...before, [list]: items.length > 0 ? { ...others, [conversation]: items } : others };
  });
}

export function note(list: "incognito" | "dropBlocks", item: string) {
  if (preferences.peek()?.[list].includes(item)) return;
  change((before) => ({ ...before, [list]: [...new Set([...before[list], item])].slice(-MOST_NOTED) }));
}

export function setPaused(pause: Pause, isPaused: boolean) {
  return change((before) => {
    const others = before.paused.filter((other) => other !== pause);
    return { ...before, paused: isPaused ? [...others, pause] : others };
  });
}

// How the extension behaves on claude.ai. These belong to this browser, so they are not in the store or its backups.

import { signal } from "@preact/signals-core";

/** When memories are added: on every send, once the shortcut was pressed for the draft, or never. Each mode saves chats. */
export const MODES = ["send", "shortcut", "off"] as const;
export type Mode = (typeof MODES)[number];

/** Where nothing is saved or added. A Project goes by its scope. */
export type Pause = "everything" | `project:${string}` | `chat:${string}`;

export interface Preferences {
  mode: Mode;
  paused: Pause[];
  /** The strip shows its list, and not only its summary row. */
  listOpen: boolean;
  /** For each chat, the earlier chats that it is to get nothing from. All go by their ids alone. */
  leftOut: Record<string, string[] | undefined>;
}

const KEY = "preferences";
const DEFAULTS: Preferences = { mode: "send", paused: [], listOpen: false, leftOut: {} };

/** Undefined until `watchPreferences` has read them. */
export const preferences = signal<Preferences | undefined>(undefined);

async function read(): Promise<Preferences> {
  const stored = await chrome.storage.local.get<{ [KEY]?: Preferences }>(KEY);
  return { ...DEFAULTS, ...stored[KEY] };
}

/** Keeps `preferences` current, whichever tab or page changes them. */
export async function watchPreferences() {
  const refresh = async () => {
    preferences.value = await read();
  };
  chrome.storage.local.onChanged.addListener((changes) => KEY in changes && refresh());
  await refresh();
}

let writing: Promise<unknown> = Promise.resolve();

/** Takes effect here at once, so that a send straight after a pause is paused. */
function change(edit: (before: Preferences) => Preferences) {
  const shown = preferences.peek();
  if (shown) preferences.value = edit(shown);
  const write = async () => chrome.storage.local.set({ [KEY]: edit(await read()) });
  writing = writing.then(write, write);
  return writing;
}

export function setMode(mode: Mode) {
  return change((before) => ({ ...before, mode }));
}

export function setListOpen(listOpen: boolean) {
  return change((before) => ({ ...before, listOpen }));
}

export function setLeftOut(conversation: string, chats: string[]) {
  return change((before) => ({ ...before, leftOut: { ...before.leftOut, [conversation]: chats } }));
}

export function setPaused(pause: Pause, isPaused: boolean) {
  return change((before) => {
    const others = before.paused.filter((other) => other !== pause);
    return { ...before, paused: isPaused ? [...others, pause] : others };
  });
}

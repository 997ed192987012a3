// The modes and pauses as a backup carries them. Consent, and what is known of the site, stay with the browser.

import { CHAT_LISTS, change, MODES, type Pause, readPreferences } from "./preferences.ts";

export async function preferencesForBackup() {
  const { mode, paused, leftOut, takenOut, withheld } = await readPreferences();
  return JSON.stringify({ mode, paused, leftOut, takenOut, withheld });
}

const stringsIn = (value: unknown) => [value].flat().filter((item) => typeof item === "string");
const isPause = (text: string): text is Pause => /^(everything$|project:|chat:)/.test(text);

/** A restore loosens nothing: what either side paused or left out stays so, and the more sparing mode holds. */
export async function restorePreferences(text: string) {
  const saved = parse(text);
  await change((before) => {
    const mode = MODES.findLast((mode) => mode === before.mode || mode === saved.mode) ?? before.mode;
    const after = {
      ...before,
      mode,
      paused: [...new Set([...before.paused, ...stringsIn(saved.paused).filter(isPause)])],
    };
    for (const list of CHAT_LISTS) {
      const both = [before[list], saved[list]].flatMap((chats) => Object.entries(Object(chats)));
      const joined = [...Map.groupBy(both, ([chat]) => chat)].map(([chat, entries]) => [
        chat,
        [...new Set(entries.flatMap(([, items]) => stringsIn(items)))],
      ]);
      after[list] = Object.fromEntries(joined);
    }
    return after;
  });
}

/** Another program's backup may carry anything. */
function parse(text: string): Record<string, unknown> {
  try {
    return Object(JSON.parse(text));
  } catch {
    return {};
  }
}

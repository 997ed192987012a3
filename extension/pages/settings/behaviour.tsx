// The controls for when memories are added and where the extension rests, which the panel and Settings share.

import { Radios, Toggle } from "../../../ui/parts/fields.tsx";
import { attempt } from "../../../ui/parts/toast.tsx";
import { phrases } from "../../../ui/phrases.ts";
import { type Pause, preferences, setMode, setPaused } from "../../preferences.ts";

export const behaviour = phrases({
  adding: ["Add memories", "附上记忆", "附上記憶"],
  pausing: ["Pause", "暂停", "暫停"],
  pausingHint: [
    "Nothing is saved or added while paused, and what you write meanwhile stays unsaved.",
    "暂停期间不保存，也不附上任何内容；期间写下的内容之后也不会保存。",
    "暫停期間不儲存，也不附上任何內容；期間寫下的內容之後也不會儲存。",
  ],
  everywhere: ["Everywhere", "全部暂停", "全部暫停"],
});

const modes = phrases({
  send: ["When I send", "发送时自动附上", "傳送時自動附上"],
  shortcut: ["When I press the shortcut", "按快捷键时附上", "按快速鍵時附上"],
  off: ["Never, but keep saving chats", "不附上，但继续保存对话", "不附上，但繼續儲存對話"],
});

export function ModeChoice() {
  const mode = preferences.value?.mode;
  if (!mode) return null;
  return (
    <Radios label={behaviour.adding} value={mode} names={modes} onChange={(mode) => attempt(() => setMode(mode))} />
  );
}

export function PauseToggle({ pause, label }: { pause: Pause; label: string }) {
  const paused = preferences.value?.paused.includes(pause) ?? false;
  return <Toggle label={label} checked={paused} onChange={(paused) => attempt(() => setPaused(pause, paused))} />;
}

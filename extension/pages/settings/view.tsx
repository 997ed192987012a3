// The extension's sections of Settings.

import { useSignal } from "@preact/signals";
import { useLibrary } from "../../../ui/host.ts";
import { Section } from "../../../ui/parts/section.tsx";
import { attempt } from "../../../ui/parts/toast.tsx";
import { phrases } from "../../../ui/phrases.ts";
import { scopeName } from "../../../ui/scope.tsx";
import { useQuery } from "../../../ui/tasks.ts";
import { type Pause, preferences } from "../../preferences.ts";
import { SyncSections } from "../../sync/section.tsx";
import { behaviour, ModeChoice, PauseToggle } from "./behaviour.tsx";

const words = phrases({
  unsavedChat: [(id: string) => `Chat ${id}`, "对话 {0}", "對話 {0}"],
  shortcuts: ["Shortcuts", "快捷键", "快速鍵"],
  unset: ["Not set", "未设置", "未設定"],
  change: ["Change shortcuts", "修改快捷键", "變更快速鍵"],
  welcome: ["What Aforesaid reads", "前情会读取什么", "前情會讀取什麼"],
});

const commandNames: Record<string, string> = phrases({
  panel: ["Open the panel", "打开侧边栏", "開啟側邊欄"],
  search: ["Search memories and chats", "搜索记忆和对话", "搜尋記憶和對話"],
  add: ["Add memories to this message", "为这条消息附上记忆", "為這則訊息附上記憶"],
  remember: ["Remember the selected text", "记住选中的文字", "記住選取的文字"],
  pause: ["Pause or resume in this chat", "在此对话中暂停或恢复", "在此對話中暫停或恢復"],
});

export function ExtensionSettings() {
  return (
    <>
      <Section title={behaviour.adding}>
        <ModeChoice />
      </Section>
      <Pauses />
      <SyncSections library={useLibrary()} />
      <Section title={words.shortcuts}>
        <Shortcuts />
        <div class="row spread">
          <button type="button" onClick={() => attempt(changeShortcuts)}>
            {words.change}
          </button>
          <a href="welcome.html" target="_blank" rel="noopener">
            {words.welcome}
          </a>
        </div>
      </Section>
    </>
  );
}

function Pauses() {
  // A pause that is lifted stays in the list, so that the focus has somewhere to be and a slip can be put right.
  const listed = useSignal(new Set<Pause>()).value;
  for (const pause of preferences.value?.paused ?? []) if (pause !== "everything") listed.add(pause);
  return (
    <Section title={behaviour.pausing} hint={behaviour.pausingHint}>
      <PauseToggle pause="everything" label={behaviour.everywhere} />
      {[...listed].map((pause) => (
        <NamedPause key={pause} pause={pause} />
      ))}
    </Section>
  );
}

function NamedPause({ pause }: { pause: Pause }) {
  const library = useLibrary();
  const [id, isChat] = [pause.slice(pause.indexOf(":") + 1), pause.startsWith("chat:")];
  const { answer: chat } = useQuery(async () => (isChat ? library.conversation(id) : undefined), [pause]);
  return (
    <PauseToggle pause={pause} label={isChat ? (chat?.title ?? words.unsavedChat(id.slice(0, 8))) : scopeName(id)} />
  );
}

/** The keys as the browser has them: the user may have changed them, or another extension may have had them first. */
export function Shortcuts() {
  const { answer: commands = [] } = useQuery(() => chrome.commands.getAll(), []);
  const keysOf = (wanted: string) =>
    commands.find(({ name = "" }) => (name.startsWith("_execute") ? "panel" : name) === wanted)?.shortcut;
  return (
    <dl class="shortcuts">
      {Object.entries(commandNames).map(([name, description]) => (
        <div key={name}>
          <dt>{description}</dt>
          <dd>{keysOf(name) ? <kbd>{keysOf(name)}</kbd> : <span class="hint">{words.unset}</span>}</dd>
        </div>
      ))}
    </dl>
  );
}

function changeShortcuts() {
  const { openShortcutSettings: inFirefox } = chrome.commands as { openShortcutSettings?(): Promise<void> };
  return inFirefox ? inFirefox() : chrome.tabs.create({ url: "chrome://extensions/shortcuts" });
}

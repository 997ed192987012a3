import { useHost } from "../host.ts";
import { Icon, Logo } from "../parts/icon.tsx";
import { phrases } from "../phrases.ts";
import { common } from "../words.ts";

export const viewNames = phrases({
  chat: ["This chat", "当前对话", "目前對話"],
  about: ["About me", "关于我", "關於我"],
  memories: ["Memories", "记忆", "記憶"],
  review: ["Review", "回顾", "回顧"],
  chats: ["Chats", "对话", "對話"],
  prompt: ["Try", "试一试", "試一試"],
  overview: ["Overview", "概览", "總覽"],
  files: ["Import and export", "导入与导出", "匯入與匯出"],
  settings: ["Settings", "设置", "設定"],
});

export const whereStored = phrases({
  page: [
    "Stored in this browser, apart from the extension’s memories.",
    "保存在这个浏览器里，与扩展的记忆互不相通。",
    "儲存在這個瀏覽器裡，與擴充功能的記憶互不相通。",
  ],
  extension: [
    "Stored on this device. Removing the extension deletes these memories.",
    "保存在这台设备上。卸载扩展会删除这些记忆。",
    "儲存在這台裝置上。移除擴充功能會刪除這些記憶。",
  ],
  computer: [
    "Stored on this computer, for Claude Code, Claude Desktop and the command line.",
    "保存在这台电脑上，供 Claude Code、Claude Desktop 和命令行使用。",
    "儲存在這台電腦上，供 Claude Code、Claude Desktop 和命令列使用。",
  ],
});

export type ViewName = keyof typeof viewNames;

/** In a narrow window these are icons at the top, and the others are tabs at the bottom. */
const OCCASIONAL: ViewName[] = ["overview", "files", "settings"];

export function Navigation({ views, current }: { views: ViewName[]; current: ViewName | undefined }) {
  const { kind } = useHost();
  const links = (look: string, views: ViewName[]) => (
    <ul class={look}>
      {views.map((view) => (
        <li key={view}>
          <a href={`#${view}`} title={viewNames[view]} aria-current={view === current && "page"}>
            <Icon name={view} />
            <span>{viewNames[view]}</span>
          </a>
        </li>
      ))}
    </ul>
  );
  return (
    <header class="frame">
      <p class="brand">
        <Logo />
        {common.name}
      </p>
      <nav>
        {links(
          "daily",
          views.filter((view) => !OCCASIONAL.includes(view)),
        )}
        {links("occasional", OCCASIONAL)}
      </nav>
      <p class="where hint">{whereStored[kind]}</p>
    </header>
  );
}

// The words that several views share.

import type { Kind, Status, Tier } from "../js/index.ts";
import { counted } from "./language.ts";
import { language, phrases } from "./phrases.ts";

export const common = phrases({
  name: ["Aforesaid", "前情", "前情"],
  cancel: ["Cancel", "取消", "取消"],
  close: ["Close", "关闭", "關閉"],
  save: ["Save", "保存", "儲存"],
  saved: ["Saved.", "已保存。", "已儲存。"],
  undo: ["Undo", "撤销", "復原"],
  undoneAfter: [(earlier: string) => `Undone. Before that: ${earlier}`, "已撤销。此前：{0}", "已復原。先前：{0}"],
  undone: ["Undone.", "已撤销。", "已復原。"],
  edit: ["Edit", "编辑", "編輯"],
  move: ["Move", "移动", "移動"],
  forget: ["Forget", "忘记", "忘記"],
  forgetting: ["About to be forgotten", "即将忘记", "即將忘記"],
  importHistory: ["Import your history", "导入历史对话", "匯入歷史對話"],
  tryAgain: ["Try again", "重试", "再試一次"],
  untitled: ["Untitled chat", "未命名对话", "未命名對話"],
  memories: [(count: number) => counted(count, "memory", "memories"), "{0} 条记忆", "{0} 則記憶"],
  chats: [(count: number) => counted(count, "chat"), "{0} 个对话", "{0} 個對話"],
  messages: [(count: number) => counted(count, "message"), "{0} 条消息", "{0} 則訊息"],
});

export const kinds: Record<Kind, string> = phrases({
  decision: ["Decision", "决定", "決定"],
  constraint: ["Constraint", "约束", "約束"],
  preference: ["Preference", "偏好", "偏好"],
  fact: ["Fact", "事实", "事實"],
  progress: ["Progress", "进展", "進展"],
  todo: ["To-do", "待办", "待辦"],
  option: ["Option", "备选", "備選"],
});

export const statuses: Record<Status, string> = phrases({
  active: ["In use", "使用中", "使用中"],
  pending: ["To confirm", "待确认", "待確認"],
  superseded: ["Replaced", "已被取代", "已被取代"],
  archived: ["Archived", "已归档", "已封存"],
  dismissed: ["Dismissed", "已忽略", "已忽略"],
});

export const tiers: Record<Tier, string> = phrases({
  core: ["In every new chat", "每个新对话都附上", "每個新對話都附上"],
  reference: ["When relevant", "相关时附上", "相關時附上"],
  temporary: ["Only in search", "仅供搜索", "僅供搜尋"],
});

export const roles = phrases({
  user: ["You", "你", "你"],
  assistant: ["Assistant", "助手", "助理"],
});

export const figure = (value: number, options?: Intl.NumberFormatOptions) =>
  value.toLocaleString(language.value, options);

export const percent = (share: number) => figure(share, { style: "percent" });

export const listed = (names: string[]) => new Intl.ListFormat(language.value).format(names);

export function bytes(count: number) {
  const [unit, size] = count < 1e6 ? ["kilobyte", 1e3] : count < 1e9 ? ["megabyte", 1e6] : ["gigabyte", 1e9];
  return figure(count / size, { style: "unit", unit, maximumSignificantDigits: 3 });
}

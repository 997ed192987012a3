import { counted } from "../language.ts";
import { phrases } from "../phrases.ts";

export const words = phrases({
  title: ["Chats", "对话", "對話"],
  search: ["Search what was said", "搜索对话内容", "搜尋對話內容"],
  none: ["No chats here yet", "这里还没有对话", "這裡還沒有對話"],
  noMatch: ["No message matches", "没有匹配的消息", "沒有符合的訊息"],
  didMove: [(count: number) => `Moved ${counted(count, "chat")}.`, "已移动 {0} 个对话。", "已移動 {0} 個對話。"],
  willForget: [
    (count: number) => `Forgetting ${counted(count, "chat")} for good, memories included…`,
    "即将永久忘记 {0} 个对话及其记忆…",
    "即將永久忘記 {0} 個對話及其記憶…",
  ],
  openOn: [(site: string) => `Open on ${site}`, "在 {0} 打开", "在 {0} 開啟"],
  handOff: ["Brief for a new chat", "生成交接摘要", "產生交接摘要"],
  summarise: ["Ask the summariser", "用摘要模型提取", "用摘要模型擷取"],
  proposed: [
    (count: number) => `${counted(count, "new memory", "new memories")} to review.`,
    "新增 {0} 条待确认的记忆。",
    "新增 {0} 則待確認的記憶。",
  ],
  absent: ["This chat is not stored here.", "这里没有保存这个对话。", "這裡沒有儲存這個對話。"],
  itsMemories: ["Memories from this chat", "来自这个对话的记忆", "來自這個對話的記憶"],
  summary: ["Summary", "摘要", "摘要"],
  messages: ["Messages", "消息", "訊息"],
  earlier: ["Earlier messages", "更早的消息", "更早的訊息"],
  later: ["Later messages", "之后的消息", "之後的訊息"],
  notKept: ["Its text is no longer kept.", "原文已不再保留。", "原文已不再保留。"],

  kept: ["Kept replies", "收藏的回复", "收藏的回覆"],
  keep: ["Keep", "收藏", "收藏"],
  keepTitle: ["Keep a reply", "收藏回复", "收藏回覆"],
  name: ["Name", "名称", "名稱"],
  nameExample: ["The approved bio", "例如：定稿的个人简介", "例如：定稿的個人簡介"],
  text: ["Text", "内容", "內容"],
  replaceKept: [
    (name: string) => `Erase the reply that is kept as “${name}”, and keep this in its place`,
    "抹去已收藏的“{0}”，改为收藏这一条",
    "抹除已收藏的「{0}」，改為收藏這一則",
  ],
  didKeep: ["Kept. It is under Chats, Kept replies.", "已收藏，可在“对话”里找到。", "已收藏，可在「對話」裡找到。"],
  keptHint: [
    "Keep a whole reply under a name, such as the final query or the approved bio. It is added to a prompt only when you ask.",
    "给整段回复起个名字收藏起来，比如最终的查询语句或定稿的简介。只有你点选时才会用到。",
    "給整段回覆取個名字收藏起來，例如最終的查詢語句或定稿的簡介。只有你點選時才會用到。",
  ],
  willForgetKept: [(name: string) => `Forgetting “${name}” for good…`, "即将永久忘记“{0}”…", "即將永久忘記「{0}」…"],
});

export const summaryParts = phrases({
  background: ["Background", "背景", "背景"],
  conclusions: ["Conclusions", "结论", "結論"],
  options: ["Options", "备选", "備選"],
  preferences: ["Preferences", "偏好", "偏好"],
  todos: ["To-dos", "待办", "待辦"],
});

import { counted } from "../language.ts";
import { phrases } from "../phrases.ts";

export const words = phrases({
  title: ["Overview", "概览", "總覽"],
  memories: ["Memories in use", "使用中的记忆", "使用中的記憶"],
  chats: ["Chats", "对话", "對話"],
  sent: ["Memories sent", "已附上的记忆", "已附上的記憶"],
  tokens: ["Tokens added", "已附上的 token", "已附上的 token"],
  overTime: ["Memories over time", "记忆随时间的分布", "記憶隨時間的分布"],
  byKind: ["By kind", "按类型", "依類型"],

  indexing: ["Indexing", "索引", "索引"],
  loading: [
    "The model is loading. Until then, search goes by keyword.",
    "模型正在加载，在此之前按关键词搜索。",
    "模型正在載入，在此之前依關鍵字搜尋。",
  ],
  reading: [
    (count: number) => `Looking for memories: ${counted(count, "message")} to go.`,
    "正在提取记忆，还剩 {0} 条消息。",
    "正在擷取記憶，還剩 {0} 則訊息。",
  ],
  readingReplies: [
    (count: number) => `Your own words can be recalled now. Reading Claude's replies: ${count} to go.`,
    "你说过的话已经可以回忆。正在读取 Claude 的回复，还剩 {0} 条。",
    "你說過的話已經可以回想。正在讀取 Claude 的回覆，還剩 {0} 則。",
  ],
  embedding: [
    (count: number) => `Indexing by meaning: ${counted(count, "passage")} to go. Keywords work already.`,
    "正在建立语义索引，还剩 {0} 段。关键词搜索已经可用。",
    "正在建立語意索引，還剩 {0} 段。關鍵字搜尋已經可用。",
  ],
  indexed: ["Everything is indexed.", "全部内容都已建立索引。", "全部內容都已建立索引。"],

  storage: ["Storage", "存储", "儲存空間"],
  used: [
    (used: string, quota: string) => `${used} used, of ${quota} allowed.`,
    "已用 {0}，上限 {1}。",
    "已用 {0}，上限 {1}。",
  ],
  verify: ["Check the store", "检查存储", "檢查儲存內容"],
  sound: [
    (chats: number, memories: number) =>
      `All is readable: ${counted(chats, "chat")} and ${counted(memories, "memory", "memories")}.`,
    "一切正常：{0} 个对话，{1} 条记忆。",
    "一切正常：{0} 個對話，{1} 則記憶。",
  ],
  damaged: [
    (count: number) =>
      `${counted(count, "record")} cannot be read. Remove them, then import a backup to bring them back.`,
    "有 {0} 条记录无法读取。可以先移除它们，再导入备份找回。",
    "有 {0} 筆記錄無法讀取。可以先移除它們，再匯入備份找回。",
  ],
  discard: ["Remove the unreadable records", "移除无法读取的记录", "移除無法讀取的記錄"],
});

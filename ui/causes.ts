// Why the engine refused something. Its own messages are in English, and written for programmers.

import type { ErrorCode, ErrorReason, SkipCode } from "../js/index.ts";
import { phrases } from "./phrases.ts";

const reasons: Record<ErrorReason, string> = phrases({
  textTooLong: ["That text is too long.", "内容太长了。", "內容太長了。"],
  tooManyTags: ["A memory has at most 50 tags.", "一条记忆最多 50 个标签。", "一則記憶最多 50 個標籤。"],
  coreFull: [
    "About me has at most 20 lines. Take one out first.",
    "“关于我”最多 20 条，请先移出一条。",
    "「關於我」最多 20 則，請先移出一則。",
  ],
  chatTooLarge: ["That chat is too long to store.", "这个对话太长，无法保存。", "這個對話太長，無法儲存。"],
  fileTooLarge: [
    "It is too large. Split it, or unpack it first.",
    "文件太大，请先拆分或解压。",
    "檔案太大，請先拆分或解壓縮。",
  ],
  fileUnreadable: [
    "It is empty, cut short or damaged. Download or copy it again.",
    "文件是空的、不完整或已损坏，请重新下载或复制。",
    "檔案是空的、不完整或已損壞，請重新下載或複製。",
  ],
  fileManifest: [
    "It only lists an export’s parts. Open it as text, visit each export_url while signed in to claude.ai, and import those zips.",
    "这只是导出清单，不含对话。请用文本编辑器打开它，登录 claude.ai 后访问其中的 export_url，再导入下载到的压缩包。",
    "這只是匯出清單，不含對話。請用文字編輯器開啟它，登入 claude.ai 後前往其中的 export_url，再匯入下載到的壓縮檔。",
  ],
  fileUnrelated: [
    "It holds no chats or notes. Choose a Claude or ChatGPT export, notes in text or Markdown, or a backup.",
    "里面没有对话或笔记。可以导入 Claude 或 ChatGPT 的导出文件、文本或 Markdown 笔记、备份。",
    "裡面沒有對話或筆記。可以匯入 Claude 或 ChatGPT 的匯出檔、文字或 Markdown 筆記、備份。",
  ],
  noText: ["Write something first.", "请输入内容。", "請輸入內容。"],
  differentScopes: [
    "These memories are in different scopes.",
    "这些记忆不在同一个范围里。",
    "這些記憶不在同一個範圍裡。",
  ],
  outOfRange: ["That number is out of range.", "这个数值超出了范围。", "這個數值超出了範圍。"],
  badAddress: [
    "Give an address such as http://localhost:11434/v1.",
    "地址应形如 http://localhost:11434/v1。",
    "位址格式應如 http://localhost:11434/v1。",
  ],
  summariserNeedsText: [
    "A summariser needs the text of chats, so that text has to be kept.",
    "摘要模型需要对话原文，不能与“不保留”同时使用。",
    "摘要模型需要對話原文，不能與「不保留」同時使用。",
  ],
  noSummariser: ["No summariser is turned on.", "还没有开启摘要模型。", "還沒有開啟摘要模型。"],
  nothingToUndo: [
    "It was undone already, or has been forgotten.",
    "它已经撤销过，或者已被忘记。",
    "它已經復原過，或者已被忘記。",
  ],
  storeFull: [
    "There is no room left. Free some, and try again.",
    "存储空间已满，请清理后再试。",
    "儲存空間已滿，請清理後再試。",
  ],
  storeNewer: [
    "These memories are from a newer Aforesaid. Update this one.",
    "这些记忆来自较新版本的前情，请先更新。",
    "這些記憶來自較新版本的前情，請先更新。",
  ],
});

/** For a failure that has no narrower reason. */
const codes: Partial<Record<ErrorCode, string>> = phrases({
  not_found: ["It may have been forgotten.", "它可能已被忘记。", "它可能已被忘記。"],
  wrong_passphrase: ["Check it, and try again.", "请检查后再试。", "請檢查後再試。"],
  sync_failed: [
    "The folder is out of reach, or has lost its files. Connect its drive, or turn sync on again.",
    "无法访问同步文件夹，或者其中的文件不见了。请接上它所在的磁盘，或重新开启同步。",
    "無法存取同步資料夾，或者其中的檔案不見了。請接上它所在的磁碟，或重新開啟同步。",
  ],
});

/** The sorts of skipping which say that a whole file could not be read. */
export const FILE_FAULTS: Partial<Record<SkipCode, ErrorReason>> = {
  unreadable: "fileUnreadable",
  limit: "fileTooLarge",
  manifest: "fileManifest",
  unrelated: "fileUnrelated",
};

export const causeOf = (reason: string | undefined, code?: string): string | undefined =>
  reasons[reason as ErrorReason] ?? codes[code as ErrorCode];

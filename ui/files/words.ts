import { counted } from "../language.ts";
import { phrases } from "../phrases.ts";
import { figure } from "../words.ts";

const memories = (count: number) => counted(count, "memory", "memories");

export const words = phrases({
  title: ["Import and export", "导入与导出", "匯入與匯出"],
  import: ["Import", "导入", "匯入"],
  drop: ["Drop files here", "把文件拖到这里", "把檔案拖到這裡"],
  formats: [
    "A Claude or ChatGPT export, zipped or not, notes in text or Markdown, or a backup. They stay on this device.",
    "Claude 或 ChatGPT 的导出文件（无需解压）、文本或 Markdown 笔记、备份都可以。文件不会离开这台设备。",
    "Claude 或 ChatGPT 的匯出檔（不必解壓縮）、文字或 Markdown 筆記、備份都可以。檔案不會離開這台裝置。",
  ],
  choose: ["Choose files", "选择文件", "選擇檔案"],
  howTo: [
    "To get an export in Claude, choose Settings, Privacy, Export data. In ChatGPT, Settings, Data controls, Export data. A link comes by email.",
    "获取导出文件：在 Claude 中依次选择 Settings、Privacy、Export data；在 ChatGPT 中选择“设置、数据管理、导出数据”。下载链接会发到你的邮箱。",
    "取得匯出檔：在 Claude 中依序選擇 Settings、Privacy、Export data；在 ChatGPT 中選擇「設定、資料控管、匯出資料」。下載連結會寄到你的信箱。",
  ],
  importing: [(names: string) => `Importing ${names}`, "正在导入 {0}", "正在匯入 {0}"],
  left: [(time: string) => `about ${time} left`, "大约还要{0}", "大約還要{0}"],
  stopped: [
    (names: string) => `You stopped the import of ${names}. What was stored stays.`,
    "已停止导入 {0}。已经保存的部分会保留。",
    "已停止匯入 {0}。已經儲存的部分會保留。",
  ],
  resume: ["Resume", "继续", "繼續"],
  interrupted: [
    (names: string, share: string) =>
      `The import of ${names} was at ${share} when the page closed. Choose the same files to go on: only what is missing is added.`,
    "页面关闭时，{0} 导入到了 {1}。再次选择同样的文件即可继续，只会补上缺少的部分。",
    "頁面關閉時，{0} 匯入到了 {1}。再次選擇同樣的檔案即可繼續，只會補上缺少的部分。",
  ],
  locked: [(names: string) => `${names} is encrypted.`, "{0} 已加密。", "{0} 已加密。"],
  passphrase: ["Passphrase", "口令", "密碼"],
  unlock: ["Decrypt and import", "解密并导入", "解密並匯入"],

  imported: [(names: string) => `Imported ${names}`, "已导入 {0}", "已匯入 {0}"],
  importedInPart: [(names: string) => `Imported part of ${names}`, "已导入 {0} 的一部分", "已匯入 {0} 的一部分"],
  notImported: [(names: string) => `${names} could not be imported.`, "无法导入 {0}。", "無法匯入 {0}。"],
  others: [(count: number) => `${figure(count)} more files`, "另外 {0} 个文件", "另外 {0} 個檔案"],
  queued: [(names: string) => `Next: ${names}`, "接下来导入：{0}", "接下來匯入：{0}"],
  nothingNew: ["Nothing in it is new.", "里面没有新内容。", "裡面沒有新內容。"],
  newChats: [
    (chats: number, messages: number) => `New: ${counted(chats, "chat")} and ${counted(messages, "message")}.`,
    "新增 {0} 个对话、{1} 条消息。",
    "新增 {0} 個對話、{1} 則訊息。",
  ],
  restored: [(count: number) => `${memories(count)} restored.`, "恢复了 {0} 条记忆。", "還原了 {0} 則記憶。"],
  newNotes: [(count: number) => `${memories(count)} from notes.`, "从笔记新增 {0} 条记忆。", "從筆記新增 {0} 則記憶。"],
  newPending: [
    (count: number) => `${memories(count)} that Claude kept, to be used only if you confirm them.`,
    "Claude 自己记下的 {0} 条记忆，经你确认才会使用。",
    "Claude 自己記下的 {0} 則記憶，經你確認才會使用。",
  ],
  unchanged: [(count: number) => `Already here: ${figure(count)}.`, "{0} 项已经存在。", "{0} 項已經存在。"],
  unfiled: [
    "Claude’s exports do not say which Project a chat was in. You can move chats to a scope under Chats.",
    "Claude 的导出文件不记录对话所属的项目。可以在“对话”里把它们移到各自的范围。",
    "Claude 的匯出檔不記錄對話所屬的專案。可以在「對話」裡把它們移到各自的範圍。",
  ],
  skipped: [(count: number) => `${figure(count)} skipped`, "跳过了 {0} 项", "略過了 {0} 項"],
  previewed: [
    (count: number) => `Not stored, since somebody else may have written it. It would give ${counted(count, "note")}:`,
    "这可能是别人写的，所以没有保存。导入后会得到 {0} 条笔记：",
    "這可能是別人寫的，所以沒有儲存。匯入後會得到 {0} 則筆記：",
  ],
  claim: ["I wrote this: import it", "是我写的，导入", "是我寫的，匯入"],
  undo: ["Undo this import", "撤销这次导入", "復原這次匯入"],
  undone: ["What that import added has been taken out.", "这次导入的内容已经移除。", "這次匯入的內容已經移除。"],
  seeMemories: ["See the memories", "查看记忆", "查看記憶"],
  review: ["Review", "去确认", "去確認"],

  export: ["Export", "导出", "匯出"],
  format: ["Format", "格式", "格式"],
  encrypt: ["Encrypt with a passphrase", "用口令加密", "用密碼加密"],
  again: ["The passphrase again", "再输入一次口令", "再輸入一次密碼"],
  differs: ["The two passphrases differ.", "两次输入的口令不一致。", "兩次輸入的密碼不一致。"],
  noRecovery: [
    "Nobody can recover a lost passphrase. The file is in the open age format.",
    "口令丢失后无法找回。文件采用开放的 age 格式。",
    "密碼遺失後無法找回。檔案採用開放的 age 格式。",
  ],
  download: ["Download", "下载", "下載"],
  preparing: ["Preparing the file…", "正在生成文件…", "正在產生檔案…"],
});

export const formats = phrases({
  jsonl: ["Backup", "备份", "備份"],
  markdown: ["Markdown", "Markdown", "Markdown"],
  notes: ["Notes for Claude", "给 Claude 的笔记", "給 Claude 的筆記"],
});

export const formatHints = phrases({
  jsonl: [
    "Everything, chats included, as JSON Lines. Importing it merges.",
    "包括对话在内的全部内容，JSON Lines 格式。导入时会合并。",
    "包括對話在內的全部內容，JSON Lines 格式。匯入時會合併。",
  ],
  markdown: ["The memories in use, to read.", "使用中的记忆，便于阅读。", "使用中的記憶，便於閱讀。"],
  notes: [
    "A dated line for each memory, for Claude’s own memory import.",
    "每条记忆一行，带日期，可粘贴到 Claude 的记忆导入。",
    "每則記憶一行，附日期，可貼到 Claude 的記憶匯入。",
  ],
});

export const skipReasons: Record<string, string> = phrases({
  unreadable: ["Damaged files", "损坏的文件", "損壞的檔案"],
  manifest: ["Lists of an export’s parts", "导出内容的清单", "匯出內容的清單"],
  unrelated: ["Files with no chats or notes", "不含对话或笔记的文件", "不含對話或筆記的檔案"],
  limit: ["Too large", "超出大小上限", "超出大小上限"],
  malformed: ["Malformed entries", "格式有误的条目", "格式有誤的項目"],
  forgotten: ["Forgotten earlier", "之前已经忘记", "之前已經忘記"],
  private: ["Private chats", "私密对话", "私密對話"],
  empty: ["Empty", "没有内容", "沒有內容"],
  branch: ["Replaced by an edit or a retry", "已被编辑或重试取代", "已被編輯或重試取代"],
  attachment: ["Attachments", "附件", "附件"],
  unknownSender: ["From neither you nor the assistant", "不是你或助手发的", "不是你或助理傳的"],
  unknownContent: ["Content that is not text", "非文本内容", "非文字內容"],
  unknownTime: ["Times that cannot be read", "无法识别的时间", "無法辨識的時間"],
  unattributed: ["No speaker named", "没有注明说话人", "沒有註明說話者"],
  notANote: ["Not a note", "不是笔记", "不是筆記"],
});

import { counted } from "../../../ui/language.ts";
import { phrases } from "../../../ui/phrases.ts";

export const words = phrases({
  thisChat: ["This chat", "当前对话", "目前對話"],
  newChat: ["New chat", "新对话", "新對話"],
  fullTab: ["See all memories", "查看全部记忆", "查看全部記憶"],
  elsewhere: ["No chat is open here", "这里没有打开的对话", "這裡沒有開啟的對話"],
  elsewhereHint: [
    "Beside a chat on claude.ai, this shows what was remembered from it.",
    "在 claude.ai 打开对话后，这里会显示从中记住的内容。",
    "在 claude.ai 開啟對話後，這裡會顯示從中記住的內容。",
  ],
  openClaude: ["Open claude.ai", "打开 claude.ai", "開啟 claude.ai"],
  silent: ["Aforesaid is not running in this tab", "前情没有在这个标签页中运行", "前情沒有在這個分頁中執行"],
  reload: ["Reload the tab", "刷新标签页", "重新載入分頁"],
  unread: ["This page is never read", "这个页面不会被读取", "這個頁面不會被讀取"],
  unreadHint: [
    "Aforesaid leaves incognito chats, shared chats and the rest of the site alone.",
    "前情不会读取无痕对话、分享的对话和网站的其他页面。",
    "前情不會讀取無痕對話、分享的對話和網站的其他頁面。",
  ],
  paused: [
    "Paused here: nothing is saved or added.",
    "已在此暂停：不保存，也不附上记忆。",
    "已在此暫停：不儲存，也不附上記憶。",
  ],
  withheld: [
    "What was written during the pause stays unsaved.",
    "暂停期间写下的内容不会保存。",
    "暫停期間寫下的內容不會儲存。",
  ],
  saveWithheld: ["Save it too", "也保存这些", "也儲存這些"],
  held: [
    "Nothing is saved or added until it is clear which account and Project this chat is in.",
    "确定这个对话属于哪个账号和项目之前，不会保存或附上任何内容。",
    "確定這個對話屬於哪個帳號和專案之前，不會儲存或附上任何內容。",
  ],
  byHand: ["Copy memories by hand", "手动复制记忆", "手動複製記憶"],
  pasteChat: ["Paste the chat in by hand", "手动粘贴对话", "手動貼上對話"],

  carryOn: ["Continue in a new chat", "在新对话中继续", "在新對話中繼續"],
  summarise: ["Ask Claude to summarise", "请 Claude 总结", "請 Claude 總結"],
  briefReady: [
    "The brief is in the new chat’s box. Read it, then send.",
    "交接摘要已填入新对话，看过后再发送。",
    "交接摘要已填入新對話，看過後再傳送。",
  ],
  briefByHand: [
    "The new chat did not take the brief, so here it is to paste.",
    "交接摘要没能填入新对话，请手动粘贴。",
    "交接摘要沒能填入新對話，請手動貼上。",
  ],
  requestReady: [
    "Send the request in the box. The reply’s points will wait here for you to confirm.",
    "请发送输入框里的请求，回复中的要点会在这里等你确认。",
    "請傳送輸入框裡的請求，回覆中的要點會在這裡等你確認。",
  ],
  noBox: ["There is no prompt box in this tab.", "这个标签页里没有输入框。", "這個分頁裡沒有輸入框。"],

  toConfirm: ["To confirm", "待确认", "待確認"],
  remembered: ["Remembered from this chat", "从这个对话记住的", "從這個對話記住的"],
  nothingYet: [
    "Nothing yet. What you decide or prefer shows up here, or start a message with “Remember:”.",
    "还没有。你的决定和偏好会出现在这里，也可以用“记住：”开头发消息。",
    "還沒有。你的決定和偏好會出現在這裡，也可以用「記住：」開頭傳訊息。",
  ],
  sent: [(count: number) => `${counted(count, "memory", "memories")} added`, "已附上 {0} 条记忆", "已附上 {0} 則記憶"],
  confirm: ["Confirm", "确认", "確認"],
  dismiss: ["Dismiss", "忽略", "忽略"],

  unseen: [
    (count: number) => `${counted(count, "chat")} in the sidebar ${count === 1 ? "has" : "have"} not been read.`,
    "侧栏里有 {0} 个对话还没有读取。",
    "側欄裡有 {0} 個對話還沒有讀取。",
  ],
  unseenHint: [
    "Older chats, and those from a phone or the desktop app, are read when you open them here.",
    "以前的对话，以及手机或桌面应用里的对话，要在这里打开后才会读取。",
    "以前的對話，以及手機或桌面應用程式裡的對話，要在這裡開啟後才會讀取。",
  ],
  importAll: ["Import them all", "全部导入", "全部匯入"],
  inChat: ["In this chat", "暂停这个对话", "暫停這個對話"],
  inProject: ["In this Project", "暂停这个项目", "暫停這個專案"],
});

export const faults = phrases({
  editor: [
    "Aforesaid cannot find the prompt box, so it adds nothing. claude.ai may have changed.",
    "前情找不到输入框，因此无法附上记忆。claude.ai 可能改版了。",
    "前情找不到輸入框，因此無法附上記憶。claude.ai 可能改版了。",
  ],
  transcript: [
    "Aforesaid cannot find this chat’s messages, so it saves nothing. claude.ai may have changed.",
    "前情找不到这个对话的消息，因此无法保存。claude.ai 可能改版了。",
    "前情找不到這個對話的訊息，因此無法儲存。claude.ai 可能改版了。",
  ],
});

// What the extension says inside claude.ai, in English, Simplified Chinese and Traditional Chinese.
// "{}" stands for a value, and "|" parts the singular from the plural.

export const TAB_WORDS = {
  name: ["Aforesaid", "前情", "前情"],
  adding: ["{} memory will be added|{} memories will be added", "将附上 {} 条记忆", "將附上 {} 則記憶"],
  ready: ["{} memory could be added|{} memories could be added", "有 {} 条记忆可以附上", "有 {} 則記憶可以附上"],
  addingNothing: ["Nothing will be added", "不会附上任何记忆", "不會附上任何記憶"],
  cost: ["about {} tokens", "约 {} token", "約 {} token"],
  checking: ["Checking your memories…", "正在查找记忆…", "正在尋找記憶…"],
  add: ["Add", "附上", "附上"],
  owed: ["Missed your last message", "未赶上上一条消息", "未趕上上一則訊息"],
  late: [
    "{} memory missed that message, and is offered with your next.|" +
      "{} memories missed that message, and are offered with your next.",
    "有 {} 条记忆未赶上这条消息，会随下一条提供。",
    "有 {} 則記憶未趕上這則訊息，會隨下一則提供。",
  ],
  putInBox: ["Put in the box now", "现在放入输入框", "現在放入輸入框"],
  lateSummary: [
    "A summary of your earlier chats missed your last message.",
    "以前对话的摘要未赶上上一条消息。",
    "以前對話的摘要未趕上上一則訊息。",
  ],
  quote: ["Quote it", "引用", "引用"],
  helpful: ["Helpful", "有帮助", "有幫助"],
  unhelpful: ["Not helpful", "没帮助", "沒幫助"],
  dismiss: ["Never use this", "不再使用这段", "不再使用這段"],
  dismissed: ["Will not be used again:", "不再使用：", "不再使用："],
  openSource: ["Open the source", "打开来源", "開啟來源"],
  showList: ["Show the list", "展开列表", "展開清單"],
  showAll: ["Show all of it", "显示全文", "顯示全文"],
  leaveOut: ["Leave out chat", "排除该对话", "排除該對話"],
  putBack: ["Put back", "放回", "放回"],
  leftOut: ["Left out of this chat", "本对话已排除", "本對話已排除"],
  close: ["Close", "关闭", "關閉"],

  search: ["Search memories, chats and snippets", "搜索记忆、对话和片段", "搜尋記憶、對話和片段"],
  searchOrPrompt: ["Search, or paste your prompt", "搜索，或粘贴你的提问", "搜尋，或貼上你的提問"],
  nothingFound: ["Nothing found", "没有找到", "沒有找到"],
  found: ["{} result|{} results", "{} 条结果", "{} 筆結果"],
  memory: ["Memory", "记忆", "記憶"],
  excerpt: ["Chat", "对话", "對話"],
  snippet: ["Snippet", "片段", "片段"],
  block: [
    "Copy the memory for this prompt|Copy the {} memories for this prompt",
    "复制与这个提问相关的 {} 条记忆",
    "複製與這個提問相關的 {} 則記憶",
  ],
  copied: ["Copied. Paste it where you need it.", "已复制，粘贴即可。", "已複製，貼上即可。"],

  options: ["Options", "选项", "選項"],
  mode: ["Add memories", "附上记忆", "附上記憶"],
  send: ["On send", "发送时", "傳送時"],
  shortcut: ["On a shortcut", "按快捷键时", "按快速鍵時"],
  off: ["Never", "从不", "從不"],
  pause: ["Pause", "暂停", "暫停"],
  chat: ["This chat", "本对话", "本對話"],
  project: ["This Project", "本项目", "本專案"],
  everything: ["Everything", "全部", "全部"],
  chatPaused: [
    "Paused in this chat. Nothing is saved or added; resuming saves the whole chat.",
    "本对话已暂停，不会保存或附上任何内容。恢复后会保存整个对话。",
    "本對話已暫停，不會儲存或附上任何內容。恢復後會儲存整個對話。",
  ],
  projectPaused: [
    "Paused in this Project. Nothing is saved or added.",
    "本项目已暂停，不会保存或附上任何内容。",
    "本專案已暫停，不會儲存或附上任何內容。",
  ],
  everythingPaused: [
    "Paused everywhere. Nothing is saved or added.",
    "已全部暂停，不会保存或附上任何内容。",
    "已全部暫停，不會儲存或附上任何內容。",
  ],
  resume: ["Resume", "恢复", "恢復"],

  rememberThis: ["Remember this", "记住这段", "記住這段"],
  remembered: ["Remembered:", "已记住：", "已記住："],
  offRecord: [
    "Off the record: that message and its reply were not saved.",
    "已按你的要求不记录：那条消息及其回复没有保存。",
    "已依你的要求不記錄：那則訊息及其回覆沒有儲存。",
  ],
  undo: ["Undo", "撤销", "復原"],
  undone: ["No longer remembered:", "已撤销：", "已復原："],
  folded: ["{} memory added|{} memories added", "已附上 {} 条记忆", "已附上 {} 則記憶"],
  sharing: [
    "Aforesaid: this chat holds memories from your other chats. Anyone you share it with can read them.",
    "前情：这个对话含有来自你其他对话的记忆，分享后对方都能看到。",
    "前情：這個對話含有來自你其他對話的記憶，分享後對方都能看到。",
  ],
  summaryRequest: [
    "Could you sum up this chat for my notes? Answer with a plain list and nothing else: one line for each decision, " +
      "constraint, preference or open task of mine, in my voice, and each clear without the chat.",
    "能帮我把这个对话整理成笔记吗？只用列表回答，不要别的内容：我的每个决定、约束、偏好或待办各占一行，用我的口吻，每行都能单独看懂。",
    "能幫我把這個對話整理成筆記嗎？只用清單回答，不要別的內容：我的每個決定、限制、偏好或待辦各佔一行，用我的口吻，每行都能單獨看懂。",
  ],
  proposed: [
    "{} line of the summary waits for your review in the side panel.|" +
      "{} lines of the summary wait for your review in the side panel.",
    "总结中有 {} 条内容等你在侧边栏确认。",
    "總結中有 {} 則內容等你在側邊欄確認。",
  ],
  nothingProposed: ["The summary held nothing new.", "总结中没有新的内容。", "總結中沒有新的內容。"],

  unconfirmed: [
    "You already have memories here. Do they belong to this Claude account? Nothing is saved or added until you choose.",
    "这里已经有一些记忆。它们属于当前这个 Claude 账号吗？在你选择之前，不会保存或附上任何内容。",
    "這裡已經有一些記憶。它們屬於目前這個 Claude 帳號嗎？在你選擇之前，不會儲存或附上任何內容。",
  ],
  useHere: ["Yes, use them here", "是，在这里使用", "是，在這裡使用"],
  keepApart: ["No, keep this account apart", "不是，这个账号单独存放", "不是，這個帳號分開存放"],
  unnamed: [
    "This page does not say which account it is in, so nothing is saved or added.",
    "无法判断这个页面属于哪个账号，因此不会保存或附上任何内容。",
    "無法判斷這個頁面屬於哪個帳號，因此不會儲存或附上任何內容。",
  ],
  useMain: ["Use my main memories in this tab", "在此标签页使用主账号的记忆", "在此分頁使用主帳號的記憶"],
  switched: [
    "The account changed. Reload this tab; until then nothing is saved or added.",
    "账号已切换，请刷新此标签页。在此之前不会保存或附上任何内容。",
    "帳號已切換，請重新整理此分頁。在此之前不會儲存或附上任何內容。",
  ],
  held: [
    "Waiting to see which Project this chat is in. Until then nothing is saved or added.",
    "正在确认这个对话属于哪个项目。在此之前不会保存或附上任何内容。",
    "正在確認這個對話屬於哪個專案。在此之前不會儲存或附上任何內容。",
  ],
  noProject: ["No Project", "不属于任何项目", "不屬於任何專案"],
  orphaned: [
    "The extension was updated or turned off. Reload this tab; until then nothing is saved or added.",
    "扩展已更新或被关闭，请刷新此标签页。在此之前不会保存或附上任何内容。",
    "擴充功能已更新或被關閉，請重新整理此分頁。在此之前不會儲存或附上任何內容。",
  ],
  failed: [
    "Something failed, so this chat may go unsaved or without memories: {}",
    "出错了，这个对话可能没有保存，或无法附上记忆：{}",
    "發生錯誤，這個對話可能沒有儲存，或無法附上記憶：{}",
  ],
  editorFault: [
    "The prompt box cannot be found, so no memories are added. claude.ai may have changed.",
    "找不到输入框，因此无法附上记忆。claude.ai 可能改版了。",
    "找不到輸入框，因此無法附上記憶。claude.ai 可能改版了。",
  ],
  transcriptFault: [
    "This chat's messages cannot be read, so they are not saved. claude.ai may have changed.",
    "无法读取这个对话的消息，因此不会保存。claude.ai 可能改版了。",
    "無法讀取這個對話的訊息，因此不會儲存。claude.ai 可能改版了。",
  ],
  byHand: ["Copy memories by hand", "手动复制记忆", "手動複製記憶"],
  diagnostic: ["Copy a diagnostic (no chat text)", "复制诊断信息（不含对话内容）", "複製診斷資訊（不含對話內容）"],
} satisfies Record<string, [string, string, string]>;

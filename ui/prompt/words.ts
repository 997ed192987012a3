import { counted } from "../language.ts";
import { phrases } from "../phrases.ts";

export const words = phrases({
  title: ["Try a prompt", "试一试提问", "試一試提問"],
  prompt: ["Your prompt", "你的提问", "你的提問"],
  hint: [
    "See what would go in front of it, and copy that into any assistant.",
    "看看提问前面会附上什么，也可以复制给任何助手。",
    "看看提問前面會附上什麼，也可以複製給任何助理。",
  ],
  nothing: ["Nothing would be added to this prompt.", "这个提问不会附上任何记忆。", "這個提問不會附上任何記憶。"],
  recalled: [
    (count: number, tokens: number) => `${counted(count, "memory", "memories")}, about ${counted(tokens, "token")}`,
    "{0} 条记忆，约 {1} token",
    "{0} 則記憶，約 {1} token",
  ],
  block: ["The block", "记忆块", "記憶區塊"],
  why: ["Why these", "为什么是这些", "為什麼是這些"],
  nearMisses: ["Near misses", "差一点入选", "差一點入選"],
  leaveOut: ["Leave out", "去掉", "拿掉"],
  leaveOutChat: ["Leave out chat", "排除该对话", "排除該對話"],
  showAll: ["Show all of it", "显示全文", "顯示全文"],
  add: ["Add", "加入", "加入"],
  confirmAndAdd: ["Confirm and add", "确认并加入", "確認並加入"],
  putBack: [(count: number) => `Put back the ${count} left out`, "放回去掉的 {0} 项", "放回拿掉的 {0} 項"],

  learn: ["Learn from a conversation", "从对话中学习", "從對話中學習"],
  learnHint: [
    "Paste one from any assistant, with each turn after its speaker’s name. Only your own words become memories.",
    "粘贴与任何助手的对话，每段话前面写上说话人。只有你自己说的话会成为记忆。",
    "貼上與任何助理的對話，每段話前面寫上說話者。只有你自己說的話會成為記憶。",
  ],
  conversation: ["The conversation", "对话内容", "對話內容"],
  example: ["You: …\nClaude: …", "我：…\nClaude：…", "我：…\nClaude：…"],
  read: ["Learn from it", "开始学习", "開始學習"],
});

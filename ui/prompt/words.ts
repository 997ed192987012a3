import type { Reason } from "../../js/index.ts";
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
  matched: [(words: string) => `Words matched: ${words}`, "词语匹配：{0}", "詞語相符：{0}"],
  comma: [", ", "、", "、"],
  putBack: [(count: number) => `Put back the ${count} left out`, "放回去掉的 {0} 项", "放回拿掉的 {0} 項"],

  learn: ["Learn from a conversation", "从对话中学习", "從對話中學習"],
  learnHint: [
    "Paste one from any assistant, with each turn after its speaker’s name. Only your own words become memories.",
    "粘贴与任何助手的对话，每段话前面写上说话人。只有你自己说的话会成为记忆。",
    "貼上與任何助理的對話，每段話前面寫上說話者。只有你自己說的話會成為記憶。",
  ],
  conversation: ["The conversation", "对话内容", "對話內容"],
  example: ["You: …\nClaude: …", "我：…\nClaude：…", "我：…\nClaude：…"],
  when: ["When it took place", "对话日期", "對話日期"],
  read: ["Learn from it", "开始学习", "開始學習"],
});

export const reasons: Record<Exclude<Reason, "words">, string> = phrases({
  core: ["In every new chat", "每个新对话都附上", "每個新對話都附上"],
  meaning: ["Close in meaning", "意思相近", "意思相近"],
  correction: ["Replaces a memory sent to this chat", "更正此前发给本对话的记忆", "更正先前傳給本對話的記憶"],
  lastWord: ["Said later, and may change another line", "后来说的，可能改变另一条", "後來說的，可能改變另一則"],
  warning: ["The prompt may go against this", "提问可能与此冲突", "提問可能與此衝突"],
  past: ["From an earlier chat", "来自以前的对话", "來自以前的對話"],
  picked: ["Picked by you", "由你选择", "由你選擇"],
  pending: ["Not confirmed yet", "尚未确认", "尚未確認"],
  nearMiss: ["May be related", "可能相关", "可能相關"],
  otherScope: ["From another project", "来自其他项目", "來自其他專案"],
  maybeSecret: ["May hold a secret", "可能含有密码", "可能含有密碼"],
});

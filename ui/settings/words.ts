import { phrases } from "../phrases.ts";

export const words = phrases({
  title: ["Settings", "设置", "設定"],
  language: ["Language", "语言", "語言"],

  retention: ["Keep the text of chats", "对话原文保留多久", "對話原文保留多久"],
  retentionHint: [
    "It is what lets you search and reread old chats. Memories and their quotes are kept either way.",
    "有原文才能搜索和重读以前的对话。无论怎么选，记忆和其中引用的原话都会保留。",
    "有原文才能搜尋和重讀以前的對話。無論怎麼選，記憶和其中引用的原話都會保留。",
  ],
  shorten: ["Erase the older text?", "抹去更早的原文？", "抹除更早的原文？"],
  shortenHint: [
    "Chat text past this age is erased from this store, now and from now on. That cannot be undone.",
    "超过这个期限的对话原文会被抹去，今后也是如此，无法撤销。",
    "超過這個期限的對話原文會被抹除，今後也是如此，無法復原。",
  ],
  erase: ["Erase", "抹去", "抹除"],

  masking: ["Masking", "隐去个人信息", "隱去個人資訊"],
  maskingHint: [
    "Passwords, keys and card numbers are always redacted before anything is stored.",
    "密码、密钥和卡号在保存之前总是会被去掉。",
    "密碼、金鑰和卡號在儲存之前一律會被移除。",
  ],
  mask: [
    "Hide emails, phone numbers and names in what is added to prompts",
    "在附到提问的内容里隐去邮箱、电话和姓名",
    "在附到提問的內容裡隱去信箱、電話和姓名",
  ],
  names: ["Names to hide, one on each line", "要隐去的姓名，每行一个", "要隱去的姓名，每行一個"],

  scopes: ["Scopes", "范围", "範圍"],
  scopesHint: [
    "A memory is used only in its own scope. To start one, move a memory or a chat to it.",
    "记忆只在自己的范围里使用。把记忆或对话移过去，就能新建一个范围。",
    "記憶只在自己的範圍裡使用。把記憶或對話移過去，就能新增一個範圍。",
  ],
  rename: ["Rename", "重命名", "重新命名"],
  name: ["Name", "名称", "名稱"],
  forgetScope: [(name: string) => `Forget “${name}”?`, "忘记“{0}”？", "忘記「{0}」？"],
  forgetScopeHint: [
    "Its chats and memories are erased for good. A later import leaves them out, unless you ask for them.",
    "其中的对话和记忆会被永久抹去，以后导入时也会略过，除非你要求导入。",
    "其中的對話和記憶會被永久抹除，以後匯入時也會略過，除非你要求匯入。",
  ],

  advanced: ["Advanced", "高级", "進階"],
  budgets: ["What a prompt is given", "每次提问附上多少", "每次提問附上多少"],
  budgetsHint: [
    "A higher threshold adds fewer memories, and misses more.",
    "阈值越高，附上的记忆越少，漏掉的也越多。",
    "門檻越高，附上的記憶越少，漏掉的也越多。",
  ],
  ageing: ["Ageing", "时效", "時效"],
  ageingHint: [
    "Days in which confidence halves. Decisions, constraints and preferences do not fade.",
    "可信度减半所需的天数。决定、约束和偏好不会随时间淡化。",
    "可信度減半所需的天數。決定、約束和偏好不會隨時間淡化。",
  ],
  imported: ["Imported: ask after", "导入的：多久后核实", "匯入的：多久後核實"],
  notInRange: [
    (min: string, max: string) => `Not saved: give a number from ${min} to ${max}.`,
    "未保存：请输入 {0} 到 {1} 之间的数。",
    "未儲存：請輸入 {0} 到 {1} 之間的數。",
  ],
  notWhole: [
    (min: string, max: string) => `Not saved: give a whole number from ${min} to ${max}.`,
    "未保存：请输入 {0} 到 {1} 之间的整数。",
    "未儲存：請輸入 {0} 到 {1} 之間的整數。",
  ],
  defaults: ["Restore the defaults", "恢复默认值", "還原預設值"],
  model: ["Model", "模型", "模型"],
  modelHint: [
    "It runs on this device, and finds what is alike in meaning.",
    "模型在这台设备上运行，用来找出意思相近的内容。",
    "模型在這台裝置上執行，用來找出意思相近的內容。",
  ],
  summariser: ["Summariser", "摘要模型", "摘要模型"],
  summariserHint: [
    "Optional. A language model with an OpenAI-style API, such as Ollama, can propose more memories for you to confirm. The text of your chats is sent to this address.",
    "可选。兼容 OpenAI 接口的语言模型（如 Ollama）可以提出更多记忆，由你确认。对话原文会发送到这个地址。",
    "選用。相容 OpenAI 介面的語言模型（如 Ollama）可以提出更多記憶，由你確認。對話原文會傳送到這個位址。",
  ],
  address: ["Address", "地址", "位址"],
  modelName: ["Model name", "模型名称", "模型名稱"],
  turnOn: ["Turn on", "开启", "開啟"],
  turnOff: ["Turn off", "停用", "停用"],

  wipe: ["Erase everything", "抹去全部数据", "抹除全部資料"],
  wipeHint: [
    "Every memory, chat and setting in this store goes. Only a backup can bring them back.",
    "这里的全部记忆、对话和设置都会被删除，只有备份才能找回。",
    "這裡的全部記憶、對話和設定都會被刪除，只有備份才能找回。",
  ],
  understood: ["I have a backup, or do not need one", "我已经备份，或不需要备份", "我已經備份，或不需要備份"],
  wiped: ["Everything was erased.", "已抹去全部数据。", "已抹除全部資料。"],
});

export const retentions = phrases({
  forever: ["For ever", "永久保留", "永久保留"],
  "90days": ["For 90 days", "保留 90 天", "保留 90 天"],
  never: ["Not at all", "不保留", "不保留"],
});

export const budgets = phrases({
  threshold: ["Threshold, from 0 to 1", "阈值（0 到 1）", "門檻（0 到 1）"],
  maxTokens: ["Most tokens", "token 上限", "token 上限"],
  maxCoreTokens: ["Most tokens of About me", "“关于我”的 token 上限", "「關於我」的 token 上限"],
  maxCore: ["Most lines of About me", "“关于我”的条数上限", "「關於我」的則數上限"],
  maxReference: ["Most other memories", "其他记忆条数上限", "其他記憶則數上限"],
});

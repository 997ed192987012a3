import { counted } from "../language.ts";
import { phrases } from "../phrases.ts";

export const words = phrases({
  title: ["About me", "关于我", "關於我"],
  profile: ["In every new chat", "每个新对话都附上", "每個新對話都附上"],
  profileHint: [
    "These go with the first prompt of a chat, whatever it asks. All else is added only when it is relevant.",
    "无论问什么，这些内容都会随对话的第一条提问附上。其他记忆只在相关时附上。",
    "無論問什麼，這些內容都會隨對話的第一則提問附上。其他記憶只在相關時附上。",
  ],
  overBudget: [
    (most: number) => `One prompt is given at most ${most} of them. Settings, Advanced has that limit.`,
    "每次提问最多附上其中 {0} 条，可在“设置、高级”里修改。",
    "每次提問最多附上其中 {0} 則，可在「設定、進階」裡修改。",
  ],
  add: ["Add a line", "添加一条", "新增一則"],
  takeOut: ["Take out", "移出", "移出"],
  didTakeOut: ["It is now added only when it is relevant.", "今后只在相关时附上。", "今後只在相關時附上。"],
  none: ["What should Claude always know?", "有什么是 Claude 应该一直知道的？", "有什麼是 Claude 應該一直知道的？"],
  noneHint: [
    "Your work, an allergy, how you like to be answered. Add a line, or open any memory and choose “In every new chat”.",
    "比如你的工作、过敏情况、希望怎样回答。可以自己添加，也可以打开任何一条记忆，选择“每个新对话都附上”。",
    "例如你的工作、過敏情況、希望怎樣回答。可以自己新增，也可以開啟任何一則記憶，選擇「每個新對話都附上」。",
  ],
  browse: ["See the memories", "查看记忆", "查看記憶"],

  proposal: ["Choose your profile", "挑选你的个人简介", "挑選你的個人簡介"],
  proposalHint: [
    "Your chats say this about you. Tick the few things that Claude should know in every new chat. The rest is still added when it is relevant.",
    "以下是你在对话里提到的个人情况。请勾选少数几条，让 Claude 在每个新对话里都知道。其余的仍会在相关时附上。",
    "以下是你在對話裡提到的個人情況。請勾選少數幾則，讓 Claude 在每個新對話裡都知道。其餘的仍會在相關時附上。",
  ],
  more: [(count: number) => `Show ${count} more`, "再显示 {0} 条", "再顯示 {0} 則"],
  accept: ["Add to About me", "加入“关于我”", "加入「關於我」"],
  tickFirst: ["Tick a line first.", "请先勾选一条。", "請先勾選一則。"],
  decline: ["None of these", "这些都不用", "這些都不用"],
  didAccept: [
    (count: number) => `Added ${counted(count, "line")} to About me.`,
    "已把 {0} 条加入“关于我”。",
    "已把 {0} 則加入「關於我」。",
  ],
  didDecline: ["They will not be proposed again.", "这些不会再建议。", "這些不會再建議。"],
  ready: [
    "Your import has been read, and a short profile is ready for you to choose from.",
    "导入的内容已经读完，可以挑选你的个人简介了。",
    "匯入的內容已經讀完，可以挑選你的個人簡介了。",
  ],
});

export const groupNames = phrases({
  limits: ["Limits and safety", "限制与安全", "限制與安全"],
  person: ["Who you are", "你的情况", "你的情況"],
  tastes: ["How you like things", "你的偏好", "你的偏好"],
});

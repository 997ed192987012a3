import type { Memory } from "../../js/index.ts";
import { counted } from "../language.ts";
import { phrases } from "../phrases.ts";
import { figure } from "../words.ts";

const memories = (count: number) => counted(count, "memory", "memories");

export const words = phrases({
  title: ["Memories", "记忆", "記憶"],
  search: ["Search memories", "搜索记忆", "搜尋記憶"],
  add: ["Add", "添加", "新增"],
  addTitle: ["Add a memory", "添加记忆", "新增記憶"],
  text: ["What to remember", "要记住的内容", "要記住的內容"],
  example: ["We use Python 3.12", "例如：我们用 Python 3.12", "例如：我們用 Python 3.12"],
  coreExample: ["I am vegetarian", "例如：我吃素", "例如：我吃素"],
  automatic: ["Work it out", "自动判断", "自動判斷"],
  added: ["Remembered.", "已记住。", "已記住。"],

  status: ["Status", "状态", "狀態"],
  kind: ["Kind", "类型", "類型"],
  subject: ["Subject", "主题", "主題"],
  tag: ["Tag", "标签", "標籤"],
  anyKind: ["Any kind", "全部类型", "全部類型"],
  anySubject: ["Any subject", "全部主题", "全部主題"],
  anyTag: ["Any tag", "全部标签", "全部標籤"],
  facets: ["Subjects and tags", "主题和标签", "主題和標籤"],
  clearFilters: ["Clear the filters", "清除筛选", "清除篩選"],
  noMatch: ["No memory matches", "没有匹配的记忆", "沒有符合的記憶"],
  none: ["No memories yet", "还没有记忆", "還沒有記憶"],
  noneHint: [
    "Tell Claude what you decide or prefer, and it will be noted here. Your earlier chats can be imported.",
    "把你的决定或偏好告诉 Claude，就会记在这里。以前的对话也可以导入。",
    "把你的決定或偏好告訴 Claude，就會記在這裡。以前的對話也可以匯入。",
  ],
  waiting: [(count: number) => `${figure(count)} to confirm`, "{0} 条待确认", "{0} 則待確認"],
  shelved: [(count: number) => `${figure(count)} archived or set aside`, "{0} 条已归档或搁置", "{0} 則已封存或擱置"],

  setAside: ["Set aside", "已搁置", "已擱置"],
  agreed: ["Agreed with Claude", "与 Claude 商定", "與 Claude 商定"],
  summarised: ["From a summary", "来自摘要", "來自摘要"],
  mayBeOld: [
    "This may be out of date. Is it still true?",
    "这条可能已经过时，现在还成立吗？",
    "這則可能已經過時，現在還成立嗎？",
  ],
  disputed: [
    (other: string) => `This may disagree with “${other}”. Is it still true?`,
    "这条可能与“{0}”矛盾，现在还成立吗？",
    "這則可能與「{0}」矛盾，現在還成立嗎？",
  ],
  core: ["About me", "关于我", "關於我"],
  pinned: ["Pinned", "已固定", "已釘選"],
  toVerify: ["To verify", "待核实", "待核實"],

  confirm: ["Confirm", "确认", "確認"],
  pin: ["Pin", "固定", "釘選"],
  pinHint: ["Nothing said later replaces it without asking", "以后说的话不会自动取代它", "以後說的話不會自動取代它"],
  unpin: ["Unpin", "取消固定", "取消釘選"],
  helpful: ["Helpful", "有用", "有用"],
  unhelpful: ["Not helpful", "没用", "沒用"],
  merge: ["Merge", "合并", "合併"],
  archive: ["Archive", "归档", "封存"],
  restore: ["Put back in use", "恢复使用", "恢復使用"],
  mergeTitle: [(count: number) => `Merge ${memories(count)}`, "合并 {0} 条记忆", "合併 {0} 則記憶"],
  mergeText: ["The one that stays", "合并后的内容", "合併後的內容"],
  mergeHint: ["The others are kept in its history.", "其余的会留在它的历史里。", "其餘的會留在它的歷史裡。"],

  working: [
    (done: number, all: number) => `${figure(done)} of ${figure(all)}…`,
    "已完成 {0}，共 {1}…",
    "已完成 {0}，共 {1}…",
  ],
  didConfirm: [(count: number) => `Confirmed ${memories(count)}.`, "已确认 {0} 条记忆。", "已確認 {0} 則記憶。"],
  didPin: [(count: number) => `Pinned ${memories(count)}.`, "已固定 {0} 条记忆。", "已釘選 {0} 則記憶。"],
  didUnpin: [(count: number) => `Unpinned ${memories(count)}.`, "已取消固定 {0} 条记忆。", "已取消釘選 {0} 則記憶。"],
  didRate: [(count: number) => `Rated ${memories(count)}.`, "已评价 {0} 条记忆。", "已評價 {0} 則記憶。"],
  didMove: [(count: number) => `Moved ${memories(count)}.`, "已移动 {0} 条记忆。", "已移動 {0} 則記憶。"],
  didMerge: [(count: number) => `Merged ${memories(count)}.`, "已合并 {0} 条记忆。", "已合併 {0} 則記憶。"],
  didArchive: [(count: number) => `Archived ${memories(count)}.`, "已归档 {0} 条记忆。", "已封存 {0} 則記憶。"],
  didDismiss: [(count: number) => `Dismissed ${memories(count)}.`, "已忽略 {0} 条记忆。", "已忽略 {0} 則記憶。"],
  didRestore: [(count: number) => `${memories(count)} back in use.`, "已恢复 {0} 条记忆。", "已恢復 {0} 則記憶。"],
  willForget: [
    (count: number) => `Forgetting ${memories(count)} for good…`,
    "即将永久忘记 {0} 条记忆…",
    "即將永久忘記 {0} 則記憶…",
  ],

  memory: ["Memory", "记忆", "記憶"],
  use: ["Added to prompts", "何时附上", "何時附上"],
  accountWide: [
    "Valid in every project of its account",
    "在这个账号的所有项目里都有效",
    "在這個帳號的所有專案裡都有效",
  ],
  source: ["Where it came from", "出处", "出處"],
  readChat: ["Read the chat", "查看对话", "查看對話"],
  history: ["History", "变更记录", "變更紀錄"],
});

/** What to ask about a memory that is to be verified. */
export function doubtOf({ against }: Memory) {
  const other = against.at(-1);
  return other ? words.disputed(other.quote) : words.mayBeOld;
}

export const whyKept = ({ why = "said" }: Memory) => whys[why];

const whys: Record<NonNullable<Memory["why"]>, string> = phrases({
  asked: [
    "Kept because you asked for it to be remembered.",
    "记下的原因：你要求记住它。",
    "記下的原因：你要求記住它。",
  ],
  said: [
    "Kept because you said it of yourself or your work, and it may matter in a later chat.",
    "记下的原因：这是你说的个人或工作情况，以后的对话可能用得上。",
    "記下的原因：這是你說的個人或工作情況，以後的對話可能用得上。",
  ],
  agreed: [
    "Kept because Claude proposed it and you agreed. The words are Claude’s.",
    "记下的原因：Claude 提出后，你同意了。这是 Claude 的原话。",
    "記下的原因：Claude 提出後，你同意了。這是 Claude 的原話。",
  ],
  unsure: [
    "Noted because you said it, though it was not clear that it would matter later.",
    "记下的原因：这是你说的，但不确定以后是否用得上。",
    "記下的原因：這是你說的，但不確定以後是否用得上。",
  ],
  repeated: [
    "Noted because you asked for answers like this in several chats. Confirming it adds it to every new chat.",
    "记下的原因：你在多个对话里都这样要求。确认后，每个新对话都会附上。",
    "記下的原因：你在多個對話裡都這樣要求。確認後，每個新對話都會附上。",
  ],
  proposed: [
    "Taken from Claude’s own memory, or from a summary. The words are not yours, so it needs your confirmation.",
    "取自 Claude 自己的记忆或一份摘要。这不是你的原话，经你确认才会使用。",
    "取自 Claude 自己的記憶或一份摘要。這不是你的原話，經你確認才會使用。",
  ],
  saved: [
    "Kept because Claude saved it with its memory tool. The words are Claude’s.",
    "记下的原因：Claude 用记忆工具保存了它。这是 Claude 的原话。",
    "記下的原因：Claude 用記憶工具儲存了它。這是 Claude 的原話。",
  ],
  setAside: [
    "An earlier version kept this. Read again, it did not seem worth a note, so it was set aside. You can put it back in use.",
    "旧版本记下了这条。重新阅读后，它似乎不值得记，因此已搁置。你可以恢复使用。",
    "舊版本記下了這則。重新閱讀後，它似乎不值得記，因此已擱置。你可以恢復使用。",
  ],
});

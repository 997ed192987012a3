import { phrases } from "../phrases.ts";
import { figure } from "../words.ts";

export const words = phrases({
  title: ["Review", "回顾", "回顧"],
  keys: [
    "Move with ↑ and ↓, answer with the keys shown, undo with U.",
    "用 ↑ ↓ 移动，按所示的键作答，按 U 撤销。",
    "用 ↑ ↓ 移動，按所示的鍵作答，按 U 復原。",
  ],
  done: ["Nothing to review", "没有需要回顾的", "沒有需要回顧的"],
  enough: ["That will do for now", "先到这里就好", "先到這裡就好"],
  rest: [
    (count: number) =>
      `${figure(count)} more can wait. A memory that you have not confirmed is offered when a prompt needs it.`,
    "另外 {0} 条不必现在看。还没确认的记忆，会在提问用得上时再建议。",
    "另外 {0} 則不必現在看。還沒確認的記憶，會在提問用得上時再建議。",
  ],
  more: ["Show more", "再看一些", "再看一些"],

  keep: ["Keep", "保留", "保留"],
  dismiss: ["Dismiss", "忽略", "忽略"],
  keepThis: ["Keep this one", "保留这条", "保留這則"],
  both: ["Both are true", "两条都对", "兩則都對"],
  stillTrue: ["Still true", "仍然如此", "仍然如此"],
  noLonger: ["No longer", "不再如此", "不再如此"],
  makeCore: ["Add to every chat", "每个对话都附上", "每個對話都附上"],
  merge: ["Merge", "合并", "合併"],
  skipped: ["Skipped.", "已跳过。", "已略過。"],
  skip: ["Not now", "暂不处理", "暫不處理"],

  check: ["Weekly check", "每周检查", "每週檢查"],
  checkHint: [
    "Each week, stale progress and past plans are set aside. Checking now also looks for duplicates. Nothing is deleted.",
    "每周会自动搁置过时的进展和已过期的计划。现在检查还会查找重复的记忆。不会删除任何内容。",
    "每週會自動擱置過時的進展和已過期的計畫。現在檢查還會尋找重複的記憶。不會刪除任何內容。",
  ],
  checkNow: ["Check now", "现在检查", "現在檢查"],
  checkedAt: [(date: string) => `Last checked ${date}`, "上次检查：{0}", "上次檢查：{0}"],
  checked: [
    (stale: number, past: number) => `Checked: ${figure(stale)} set aside as stale, ${figure(past)} archived as past.`,
    "检查完毕：{0} 条因过时而搁置，{1} 条因过期而归档。",
    "檢查完畢：{0} 則因過時而擱置，{1} 則因過期而封存。",
  ],
});

export const reasons = phrases({
  conflict: ["Which is right?", "哪一条是对的？", "哪一則是對的？"],
  pending: ["Worth remembering?", "要记住吗？", "要記住嗎？"],
  toVerify: ["Still true?", "现在还是这样吗？", "現在還是這樣嗎？"],
  coreCandidate: ["Useful in every chat?", "每个对话都用得上吗？", "每個對話都用得上嗎？"],
  duplicate: ["The same thing?", "是同一件事吗？", "是同一件事嗎？"],
});

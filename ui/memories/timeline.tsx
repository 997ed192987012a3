import type { Action, Edit, Memory } from "../../js/index.ts";
import { phrases } from "../phrases.ts";
import { scopeName } from "../scope.tsx";
import { kinds, statuses, tiers } from "../words.ts";

const words = phrases({
  said: ["Said", "提到", "提到"],
  saidAgain: ["Said again", "再次提到", "再次提到"],
  claudes: ["Taken from Claude’s notes", "取自 Claude 的记录", "取自 Claude 的記錄"],
  agreed: ["Said by Claude, and agreed to", "Claude 提出，你同意了", "Claude 提出，你同意了"],
  saved: ["Saved by Claude", "由 Claude 保存", "由 Claude 儲存"],
  merged: ["Merged", "合并", "合併"],
  confirmed: ["Confirmed", "已确认", "已確認"],
  demoted: ["Set aside as out of date", "因过时而搁置", "因過時而擱置"],
  unsaid: ["Taken back", "已撤回", "已撤回"],
  automatic: [(change: string) => `Automatically: ${change}`, "自动：{0}", "自動：{0}"],
  used: ["Sent to a chat", "附到了一个对话", "附到了一個對話"],
  helpful: ["Rated helpful", "评为有用", "評為有用"],
  unhelpful: ["Rated not helpful", "评为没用", "評為沒用"],
  reworded: ["Reworded", "改写", "改寫"],
  moved: [(scope: string) => `Moved to ${scope}`, "移到{0}", "移到{0}"],
  pinned: ["Pinned", "已固定", "已釘選"],
  unpinned: ["Unpinned", "取消固定", "取消釘選"],
  widened: ["Valid in every project", "在所有项目里有效", "在所有專案裡有效"],
  narrowed: ["Valid in its own scope only", "只在本范围有效", "只在本範圍有效"],
});

interface Moment {
  at: string | undefined;
  label: string;
  text?: string | undefined;
}

/** Each time that a memory was said, and what was done to it, newest first. */
export function Timeline({ memory, actions }: { memory: Memory; actions: Action[] }) {
  const millis = ({ at }: Moment) => (at ? Date.parse(at) : 0);
  const sayings = memory.evidence.map(({ at, quote, conversation }, earlier) => ({
    at,
    label: sayingOf(memory, conversation, earlier),
    text: quote,
  }));
  const moments: Moment[] = [...sayings, ...actions.map(describe)];
  moments.sort((one, other) => millis(one) - millis(other)).reverse();
  return (
    <ol class="timeline">
      {moments.map(({ at, label, text }, index) => (
        <li key={moments.length - index}>
          <b>{label}</b> {at && <time dateTime={at}>{at.slice(0, 10)}</time>}
          {text && <p class="said">{text}</p>}
        </li>
      ))}
    </ol>
  );
}

/** A line of Claude's own memory is dated by its import, and the user never said it. */
function sayingOf({ why }: Memory, conversation: string, earlier: number) {
  if (conversation.startsWith("proposal-") || why === "proposed") return words.claudes;
  if (earlier > 0) return words.saidAgain;
  return why === "agreed" || why === "saved" ? words[why] : words.said;
}

function describe({ at, deed }: Action): Moment {
  if (deed === "confirm") return { at, label: words.confirmed };
  if (deed === "demote") return { at, label: words.demoted };
  if (deed === "unsay") return { at, label: words.unsaid };
  if ("upkeep" in deed) return { at, label: words.automatic(describeEdit(deed.upkeep)) };
  if ("rate" in deed) return { at, label: deed.rate.helpful ? words.helpful : words.unhelpful };
  if ("merge" in deed) return { at, label: words.merged };
  if ("edit" in deed) return { at, label: describeEdit(deed.edit), text: deed.edit.text };
  return { at, label: words.used };
}

function describeEdit({ text, kind, tier, scope, status, pinned, accountWide }: Edit) {
  const parts = [
    text && words.reworded,
    kind && kinds[kind],
    tier && tiers[tier],
    scope && words.moved(scopeName(scope)),
    status && statuses[status],
    pinned !== undefined && (pinned ? words.pinned : words.unpinned),
    accountWide !== undefined && (accountWide ? words.widened : words.narrowed),
  ];
  return parts.filter(Boolean).join(" · ");
}

import { useSignal } from "@preact/signals";
import type { Action, Memory } from "../../js/index.ts";
import { useLibrary } from "../host.ts";
import { Alert } from "../parts/alert.tsx";
import { excerpt } from "../parts/marked.tsx";
import { Section } from "../parts/section.tsx";
import { attempt } from "../parts/toast.tsx";
import { phrases } from "../phrases.ts";
import { openMemory } from "../sheets.tsx";
import { useQuery } from "../tasks.ts";
import { figure } from "../words.ts";
import { SmallPrint, useSource } from "./card.tsx";
import { changesTo } from "./changes.ts";

/** On either side of the memory that is open. A weight log has a thousand steps. */
const NEIGHBOURS_SHOWN = 3;
const SHOWN_MORE = 50;
const QUOTED_LENGTH = 60;

const words = phrases({
  title: ["How this changed", "前后变化", "前後變化"],
  retired: [
    (later: string) => `Retired, since “${later}” was said later and seems to replace it.`,
    "已停用：后来说的“{0}”看来取代了它。",
    "已停用：後來說的「{0}」看來取代了它。",
  ],
  merged: [(kept: string) => `You merged it into “${kept}”.`, "你已把它合并到“{0}”。", "你已把它合併到「{0}」。"],
  tied: [
    (later: string) => `Tied to “${later}”, which may have changed it. Claude is given them together, in order.`,
    "已与“{0}”关联，后者可能改变了它。两条会按先后一起附给 Claude。",
    "已與「{0}」關聯，後者可能改變了它。兩則會依先後一起附給 Claude。",
  ],
  questioned: [
    (later: string) => `Questioned by “${later}”. You pinned or edited it, so only you can retire it.`,
    "“{0}”可能改变了它。你固定或编辑过它，所以只有你能停用。",
    "「{0}」可能改變了它。你釘選或編輯過它，所以只有你能停用。",
  ],
  unconfirmed: [
    (later: string) =>
      `Questioned by “${later}”. That is not your own word, so it changes nothing until you confirm it.`,
    "与“{0}”不一致。那不是你自己说的，经你确认前不会生效。",
    "與「{0}」不一致。那不是你自己說的，經你確認前不會生效。",
  ],
  stoodBy: [
    (date: string) => `On ${date} you said that it still holds.`,
    "你在 {0} 确认它仍然成立。",
    "你在 {0} 確認它仍然成立。",
  ],
  both: ["Both hold", "两条都成立", "兩則都成立"],
  didBoth: ["Both are in use.", "两条都在使用中。", "兩則都在使用中。"],
  more: [(count: number) => `Show more (${figure(count)})`, "显示更多（{0}）", "顯示更多（{0}）"],
});

const isCurrent = ({ status }: Memory) => status === "active" || status === "pending";

/** The memories of one topic, oldest first, each with what a later one did to it. */
export function Topic({ memory, actions }: { memory: Memory; actions: Action[] }) {
  const library = useLibrary();
  const reach = useSignal(NEIGHBOURS_SHOWN);
  const { answer: steps = [], failure } = useQuery(() => library.history(memory.id), [memory.id]);
  if (steps.length < 2) return <Alert failure={failure} />;
  const own = steps.findIndex(({ id }) => id === memory.id);
  const shown = steps.filter((_, place) => Math.abs(place - own) <= reach.value || place === steps.length - 1);
  const merged = actions.flatMap(({ deed }) => (typeof deed === "object" && "merge" in deed ? deed.merge.from : []));
  return (
    <Section title={words.title}>
      <ol class="timeline topic">
        {shown.map((step) => (
          <Step
            key={step.id}
            step={step}
            steps={steps}
            isOpen={step.id === memory.id}
            isMerged={merged.includes(step.id)}
          />
        ))}
      </ol>
      {shown.length < steps.length && (
        <button type="button" class="link" onClick={() => (reach.value += SHOWN_MORE)}>
          {words.more(steps.length - shown.length)}
        </button>
      )}
    </Section>
  );
}

interface StepProps {
  step: Memory;
  steps: Memory[];
  isOpen: boolean;
  isMerged: boolean;
}

function Step({ step, steps, isOpen, isMerged }: StepProps) {
  const changes = changesTo(useLibrary());
  const after = steps.slice(steps.indexOf(step) + 1);
  const disputes = ({ evidence }: Memory) =>
    evidence.some((said) => step.against.some(({ statement }) => statement === said.statement));
  const changers = steps.filter(
    (other) =>
      other.id === step.replacedBy || step.tiedTo?.includes(other.id) || (after.includes(other) && disputes(other)),
  );
  const confirmedAt = Date.parse(step.confirmedAt ?? "");
  const isStoodBy = step.status === "active" && after.some(({ at }) => Date.parse(at ?? "") < confirmedAt);

  function reason(later: Memory) {
    if (later.id === step.replacedBy) return isMerged ? words.merged : words.retired;
    if (later.why === "proposed") return words.unconfirmed;
    return step.pinned ? words.questioned : words.tied;
  }

  return (
    <li class={isCurrent(step) ? undefined : "past"} aria-current={isOpen}>
      {isOpen ? (
        <p class="said">{step.text}</p>
      ) : (
        <button type="button" class="opener said" onClick={() => openMemory(step.id)}>
          {step.text}
        </button>
      )}
      <SmallPrint memory={step} source={useSource(step)} />
      {changers.map((later) => (
        <div key={later.id} class="row spread verdict">
          <p class="said">{reason(later)(excerpt(later.text, QUOTED_LENGTH).text)}</p>
          {isCurrent(later) && !isMerged && (
            <button type="button" onClick={() => attempt(() => changes.bothHold([step, later], words.didBoth))}>
              {words.both}
            </button>
          )}
        </div>
      ))}
      {changers.length === 0 && isStoodBy && <p class="hint">{words.stoodBy(step.confirmedAt?.slice(0, 10) ?? "")}</p>}
    </li>
  );
}

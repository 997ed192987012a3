import type { Memory } from "../../js/index.ts";
import type { changesTo } from "../memories/changes.ts";
import { type reasons, words } from "./words.ts";

export interface Question {
  reason: keyof typeof reasons;
  memories: Memory[];
}

export interface Answer {
  key: string;
  label: string;
  /** The one memory of a pair that it stands under. */
  under?: Memory;
  /** Absent from an answer that changes nothing. */
  change?: () => Promise<unknown>;
}

export const idOf = ({ reason, memories }: Question) => [reason, ...memories.map(({ id }) => id)].join("-");

export function answersTo({ reason, memories }: Question, changes: ReturnType<typeof changesTo>): Answer[] {
  const [first, second] = memories as [Memory, Memory];
  const yes = (label: string, change: Answer["change"]) => ({ key: "Y", label, change });
  const no = (label: string, change?: Answer["change"]) => ({ key: "N", label, change });
  switch (reason) {
    case "pending":
      return [yes(words.keep, () => changes.confirm(memories)), no(words.dismiss, () => changes.dismiss(memories))];
    case "toVerify":
      return [
        yes(words.stillTrue, () => changes.confirm(memories)),
        no(words.noLonger, () => changes.archive(memories)),
      ];
    case "coreCandidate":
      return [yes(words.makeCore, () => changes.edit(first, { tier: "core" })), no(words.skip)];
    case "duplicate":
      return [yes(words.merge, () => changes.merge([first, second])), no(words.skip)];
    case "conflict":
      return [
        { key: "1", label: words.keepThis, under: first, change: () => changes.prefer(first, second) },
        { key: "2", label: words.keepThis, under: second, change: () => changes.prefer(second, first) },
        { key: "B", label: words.both, change: () => changes.confirm(memories) },
      ];
  }
}

// What the user can do to memories, one or many, each with its undo.

import type { Alteration, Edit, Memory, Receipt } from "../../js/index.ts";
import { delay } from "../delayed.ts";
import type { Library } from "../library.ts";
import { beforeUndo, toast } from "../parts/toast.tsx";
import { common } from "../words.ts";
import { words } from "./words.ts";

/** More than this go in several calls, between which a recall can be answered and the page says how far it has got. */
const CHANGES_A_CALL = 25;

export function changesTo(library: Library) {
  const apply = (alterations: Alteration[], saying: string) => beforeUndo(applyInSteps(alterations, saying));

  async function applyInSteps(alterations: Alteration[], saying: string) {
    const receipts: Receipt[] = [];
    for (let done = 0; done < alterations.length; done += CHANGES_A_CALL) {
      if (done > 0) toast(words.working(done, alterations.length));
      receipts.unshift(await library.change(alterations.slice(done, done + CHANGES_A_CALL)));
    }
    toast(saying, async () => {
      for (const receipt of receipts) await library.undo(receipt);
    });
  }

  const editing = (memories: Memory[], changes: Edit) => memories.map(({ id }) => ({ edit: { id, changes } }));
  const confirming = (memories: Memory[]) => memories.map(({ id }) => ({ confirm: { id } }));
  const editAll = (memories: Memory[], edit: Edit, saying: (count: number) => string) =>
    apply(editing(memories, edit), saying(memories.length));

  return {
    edit: (memory: Memory, edit: Edit) => apply(editing([memory], edit), common.saved),
    confirm: (memories: Memory[]) => apply(confirming(memories), words.didConfirm(memories.length)),
    pin: (memories: Memory[], pinned: boolean) => editAll(memories, { pinned }, pinned ? words.didPin : words.didUnpin),
    move: (memories: Memory[], scope: string) => editAll(memories, { scope }, words.didMove),
    archive: (memories: Memory[]) => editAll(memories, { status: "archived" }, words.didArchive),
    dismiss: (memories: Memory[]) => editAll(memories, { status: "dismissed" }, words.didDismiss),
    restore: (memories: Memory[]) => editAll(memories, { status: "active" }, words.didRestore),

    /** To choose an old line for the profile is to say that it is still true. */
    makeCore(memories: Memory[], saying: string) {
      const doubted = memories.filter(({ toVerify }) => toVerify !== undefined);
      return apply([...editing(memories, { tier: "core" }), ...confirming(doubted)], saying);
    },
    leaveOutOfCore: (memories: Memory[], saying: string) => apply(editing(memories, { tier: "reference" }), saying),

    /** Nothing said so far counts against a memory that the user has put in use. */
    bothHold: (pair: [Memory, Memory], saying: string) => apply(editing(pair, { status: "active" }), saying),

    /** Settles a conflict. */
    prefer: (kept: Memory, other: Memory) =>
      apply(
        [...editing([other], { status: "dismissed" }), ...confirming(kept.status === "pending" ? [kept] : [])],
        words.didDismiss(1),
      ),

    /** The first stays. */
    merge([kept, ...others]: [Memory, ...Memory[]], text = kept.text) {
      const ids = [kept, ...others].map(({ id }) => id);
      return apply([{ merge: text === kept.text ? { ids } : { ids, text } }], words.didMerge(ids.length));
    },

    rate(memories: Memory[], helpful: boolean) {
      const ratings = memories.map(({ id }) => ({ rate: { id, helpful } }));
      return apply(ratings, words.didRate(ratings.length));
    },

    forget(memories: Memory[]) {
      const steps = memories.map(({ id }) => ({ forget: { memory: id } }));
      delay(library, steps, words.willForget(steps.length));
    },
  };
}

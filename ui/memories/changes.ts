// What the user can do to memories, one or many, each with its undo.

import type { Edit, Memory } from "../../js/index.ts";
import { delay } from "../delayed.ts";
import type { Library } from "../library.ts";
import { toast } from "../parts/toast.tsx";
import { common } from "../words.ts";
import { words } from "./words.ts";

const UNDONE_FIELDS = ["text", "kind", "tier", "scope", "status", "pinned", "accountWide"] as const;
/** A longer run says how far it has got. */
const QUIET_RUN = 25;

type Step = [memory: Memory, change: () => Promise<Memory>];

/** The edit that takes a memory back to how it was. Rewording also pins and confirms, so it is read off the result. */
function reversal(before: Memory, after: Memory): Edit {
  const changed = UNDONE_FIELDS.filter((field) => before[field] !== after[field]);
  const fields = changed.includes("text") ? [...changed, "pinned" as const] : changed;
  return Object.fromEntries(fields.map((field) => [field, before[field]]));
}

export function changesTo(library: Library) {
  async function apply(steps: Step[], saying: string) {
    const reversals: [id: string, edit: Edit][] = [];
    // A selection may be older than the last change to its memories.
    const stored = await Promise.all(steps.map(([{ id }]) => library.get(id)));
    for (const [index, [memory, change]] of steps.entries()) {
      if (index % QUIET_RUN === QUIET_RUN - 1) toast(words.working(index, steps.length));
      const edit = reversal(stored[index] ?? memory, await change());
      if (Object.keys(edit).length > 0) reversals.unshift([memory.id, edit]);
    }
    async function undo() {
      for (const [id, edit] of reversals) await library.edit(id, edit);
    }
    toast(saying, reversals.length > 0 ? undo : undefined);
  }

  const editing = (memories: Memory[], edit: Edit) =>
    memories.map((memory): Step => [memory, () => library.edit(memory.id, edit)]);
  const confirming = (memories: Memory[]) => memories.map((memory): Step => [memory, () => library.confirm(memory.id)]);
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

    /** Settles a conflict. */
    prefer: (kept: Memory, other: Memory) =>
      apply(
        [...editing([other], { status: "dismissed" }), ...confirming(kept.status === "pending" ? [kept] : [])],
        words.didDismiss(1),
      ),

    /** The first stays. */
    merge([kept, ...others]: [Memory, ...Memory[]], text = kept.text) {
      const ids = [kept, ...others].map(({ id }) => id);
      const merging: Step = [kept, () => library.merge(ids, text === kept.text ? {} : { text })];
      const following = others.map((other): Step => [other, () => library.get(other.id)]);
      return apply([merging, ...following], words.didMerge(ids.length));
    },

    rate(memories: Memory[], helpful: boolean) {
      const steps = memories.map(({ id }) => ({ rate: id, helpful }));
      delay(library, steps, words.didRate(steps.length));
    },

    forget(memories: Memory[]) {
      const steps = memories.map(({ id }) => ({ forget: { memory: id } }));
      delay(library, steps, words.willForget(steps.length));
    },
  };
}

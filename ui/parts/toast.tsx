import { signal } from "@preact/signals";
import { describeFailure, type Failure } from "../library.ts";
import { refresh } from "../tasks.ts";
import { common } from "../words.ts";
import { Alert } from "./alert.tsx";
import { IconButton } from "./icon.tsx";

/** How long there is to undo something. */
export const UNDO_MILLIS = 8000;

interface Undoable {
  id?: string;
  text: string;
  undo: () => unknown;
}

const shown = signal<Partial<Undoable> & { failure?: Failure }>({});
/** What was done in a row, the latest last. It can all be undone for as long as a toast is up. */
let undoable: Undoable[] = [];
/** The changes and undos that are under way. */
let settling: Promise<unknown> = Promise.resolve();
let timer: ReturnType<typeof setTimeout> | undefined;

function show(next: typeof shown.value) {
  clearTimeout(timer);
  shown.value = next;
  if (next.text) timer = setTimeout(() => show({}), UNDO_MILLIS);
  else undoable = [];
}

/** Says what was done, for a few seconds. */
export function toast(text: string, undo?: () => unknown, id?: string) {
  if (undo) undoable.push({ id, text, undo });
  show({ id, text, undo });
}

/** When it is too late to undo. */
export function withdrawToast(id: string) {
  undoable = undoable.filter((other) => other.id !== id);
  if (shown.value.id === id) show({});
}

/** For a change with no form of its own in which to show a failure. A failure stays until it is closed. */
export async function attempt(change: () => unknown) {
  try {
    await change();
  } catch (error) {
    show({ failure: describeFailure(error) });
  }
  refresh();
}

/** An Undo that is pressed while this change is still being made is meant for it, and not for the one before. */
export function beforeUndo(change: Promise<void>) {
  settling = Promise.allSettled([settling, change]);
  return change;
}

export function undoLast() {
  settling = settling.then(undoShown);
}

async function undoShown() {
  const last = shown.value.undo && undoable.pop();
  if (!last) return;
  const next = undoable.at(-1);
  show(next ?? {});
  const before = shown.value;
  await attempt(async () => {
    await last.undo();
    // The user may have gone on to do something else.
    if (shown.value === before) show({ ...next, text: next ? common.undoneAfter(next.text) : common.undone });
  });
}

/** A modal dialog makes all else inert, so each has a toaster, and only the uppermost is `active`. */
export function Toaster({ active }: { active: boolean }) {
  const { text, undo, failure } = active ? shown.value : ({} as typeof shown.value);
  return (
    <div class="toaster" role="status">
      {text && (
        <div class="toast">
          <span>{text}</span>
          {undo && (
            <button type="button" onClick={undoLast}>
              {common.undo}
            </button>
          )}
        </div>
      )}
      {failure && (
        <div class="toast failed">
          <Alert failure={failure} />
          <IconButton icon="close" label={common.close} onClick={() => show({})} />
        </div>
      )}
    </div>
  );
}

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
let timer: ReturnType<typeof setTimeout> | undefined;

function show(next: typeof shown.value) {
  clearTimeout(timer);
  shown.value = next;
  if (!next.text) return;
  timer = setTimeout(() => {
    undoable = [];
    show({});
  }, UNDO_MILLIS);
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

export function undoLast() {
  const last = shown.value.undo && undoable.pop();
  if (!last) return;
  const next = undoable.at(-1);
  show(next ?? {});
  const before = shown.value;
  attempt(async () => {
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

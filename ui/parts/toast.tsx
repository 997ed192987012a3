import { signal } from "@preact/signals";
import { describeFailure, type Failure } from "../library.ts";
import { refresh } from "../tasks.ts";
import { common } from "../words.ts";
import { Alert } from "./alert.tsx";
import { IconButton } from "./icon.tsx";

/** How long there is to undo something. */
export const UNDO_MILLIS = 8000;

const shown = signal<{ id?: string; text?: string; undo?: () => unknown; failure?: Failure }>({});
let timer: ReturnType<typeof setTimeout> | undefined;

function show(next: typeof shown.value) {
  clearTimeout(timer);
  shown.value = next;
}

/** Says what was done, for a few seconds. */
export function toast(text: string, undo?: () => unknown, id?: string) {
  show({ id, text, undo });
  timer = setTimeout(() => show({}), UNDO_MILLIS);
}

/** When it is too late to undo. */
export function withdrawToast(id: string) {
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
  const { undo } = shown.value;
  if (!undo) return;
  show({});
  attempt(async () => {
    await undo();
    // The user may have gone on to do something else.
    if (!shown.value.text) toast(common.undone);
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

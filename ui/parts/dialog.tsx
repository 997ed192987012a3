import { signal } from "@preact/signals";
import { type ComponentChildren, Fragment } from "preact";
import { useId, useLayoutEffect, useRef } from "preact/hooks";
import { catchBack } from "../frame/back.ts";
import { useAction } from "../tasks.ts";
import { common } from "../words.ts";
import { Alert } from "./alert.tsx";
import { submitted } from "./fields.tsx";
import { IconButton } from "./icon.tsx";
import { Toaster } from "./toast.tsx";

/** The ids of the open dialogs, uppermost last. */
export const dialogs = signal<string[]>([]);

interface Props {
  title: string;
  /** Fills the height, at the side. */
  sheet?: boolean;
  onClose: () => void;
  children: ComponentChildren;
}

/** Modal for as long as it is rendered. */
export function Dialog({ title, sheet, onClose, children }: Props) {
  const id = useId();
  const element = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => {
    const opener = document.activeElement as HTMLElement | null;
    element.current?.showModal();
    catchBack();
    element.current?.querySelector<HTMLElement>("form :is(input, textarea, select, button)")?.focus();
    dialogs.value = [...dialogs.value, id];
    return () => {
      dialogs.value = dialogs.value.filter((other) => other !== id);
      // Until the dialog has left the document, all else is inert.
      queueMicrotask(() => opener?.focus({ preventScroll: true }));
    };
  }, []);
  return (
    <dialog
      ref={element}
      class={sheet ? "sheet" : "box"}
      aria-labelledby={id}
      onClose={onClose}
      onMouseDown={({ target }) => sheet && target === element.current && onClose()}
    >
      <div class="dialog">
        <div class="dialog-title">
          <h2 id={id} tabIndex={-1}>
            {title}
          </h2>
          <IconButton icon="close" label={common.close} onClick={onClose} />
        </div>
        <div class="dialog-body">{children}</div>
      </div>
      <Toaster active={dialogs.value.at(-1) === id} />
    </dialog>
  );
}

interface FormProps extends Omit<Props, "sheet"> {
  action: string;
  danger?: boolean;
  onSubmit: () => Promise<unknown>;
}

/** Closes once `onSubmit` has succeeded. */
export function FormDialog({ title, action, danger, onSubmit, onClose, children }: FormProps) {
  const { start, busy, failure } = useAction();
  return (
    <Dialog title={title} onClose={onClose}>
      <form class="stack" onSubmit={submitted(() => start(() => onSubmit().then(onClose)))}>
        {children}
        <Alert failure={failure} />
        <div class="row end">
          <button type="button" onClick={onClose}>
            {common.cancel}
          </button>
          <button type="submit" class={danger ? "danger solid" : "primary"} aria-disabled={busy}>
            {action}
          </button>
        </div>
      </form>
    </Dialog>
  );
}

/** The dialogs that outlast whatever opened them: a row may scroll away, or leave its list. */
const raised = signal<Draw[]>([]);

type Draw = (close: () => void) => ComponentChildren;

export function raise(draw: Draw) {
  raised.value = [...raised.value, draw];
}

export function closeDialogs() {
  raised.value = [];
}

export function RaisedDialogs() {
  return raised.value.map((draw) => (
    <Fragment key={draw}>
      {draw(() => {
        raised.value = raised.value.filter((other) => other !== draw);
      })}
    </Fragment>
  ));
}

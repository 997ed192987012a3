import { useSignal } from "@preact/signals";
import type { Memory } from "../../js/index.ts";
import { useLibrary } from "../host.ts";
import { FormDialog, raise } from "../parts/dialog.tsx";
import { bound, Field } from "../parts/fields.tsx";
import { IconButton } from "../parts/icon.tsx";
import { attempt } from "../parts/toast.tsx";
import { MoveDialog } from "../scope.tsx";
import { common } from "../words.ts";
import { changesTo } from "./changes.ts";
import { words } from "./words.ts";

/** More than this could not be read through in the dialog. */
const MOST_MERGED = 10;

interface Props {
  memories: Memory[];
  onDone?: (forgotten: boolean) => void;
}

/** The buttons for one memory, or for a selection. */
export function MemoryActions({ memories, onDone }: Props) {
  const changes = changesTo(useLibrary());
  const all = (test: (memory: Memory) => boolean) => memories.every(test);
  const [pinned, inUse] = [all(({ pinned }) => pinned), all(({ status }) => status === "active")];
  const current = all(({ status }) => status === "active" || status === "pending");
  const [first, ...others] = memories;
  const canMerge =
    current && others.length > 0 && others.length < MOST_MERGED && all(({ scope }) => scope === first?.scope);

  const act = (change: () => unknown) => () => {
    onDone?.(false);
    attempt(change);
  };
  const done = () => onDone?.(false);

  function move() {
    const onMove = (scope: string) => changes.move(memories, scope).then(done);
    raise((close) => <MoveDialog what={common.memories(memories.length)} onMove={onMove} onClose={close} />);
  }

  function merge() {
    if (first) raise((close) => <MergeDialog memories={[first, ...others]} onDone={done} onClose={close} />);
  }

  function forget() {
    onDone?.(true);
    attempt(() => changes.forget(memories));
  }

  return (
    <>
      {current && (!inUse || all(({ toVerify }) => toVerify !== undefined)) && (
        <button type="button" class="primary" onClick={act(() => changes.confirm(memories))}>
          {words.confirm}
        </button>
      )}
      <button type="button" title={words.pinHint} onClick={act(() => changes.pin(memories, !pinned))}>
        {pinned ? words.unpin : words.pin}
      </button>
      <button type="button" onClick={move}>
        {common.move}
      </button>
      {canMerge && (
        <button type="button" onClick={merge}>
          {words.merge}
        </button>
      )}
      <button type="button" onClick={act(() => (current ? changes.archive(memories) : changes.restore(memories)))}>
        {current ? words.archive : words.restore}
      </button>
      <button type="button" class="danger" onClick={forget}>
        {common.forget}
      </button>
      <span class="thumbs">
        <IconButton icon="up" label={words.helpful} onClick={act(() => changes.rate(memories, true))} />
        <IconButton icon="down" label={words.unhelpful} onClick={act(() => changes.rate(memories, false))} />
      </span>
    </>
  );
}

interface MergeProps {
  memories: [Memory, ...Memory[]];
  onDone: () => void;
  onClose: () => void;
}

function MergeDialog({ memories, onDone, onClose }: MergeProps) {
  const changes = changesTo(useLibrary());
  const text = useSignal(memories[0].text);
  const merge = () => changes.merge(memories, text.value).then(onDone);
  return (
    <FormDialog title={words.mergeTitle(memories.length)} action={words.merge} onSubmit={merge} onClose={onClose}>
      {memories.map(({ id, text }) => (
        <blockquote key={id} class="said">
          {text}
        </blockquote>
      ))}
      <Field label={words.mergeText}>
        <textarea required rows={3} {...bound(text)} />
      </Field>
      <p class="hint">{words.mergeHint}</p>
    </FormDialog>
  );
}

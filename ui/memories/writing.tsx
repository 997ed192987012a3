import { type Signal, useSignal } from "@preact/signals";
import type { Kind, Memory, Tier } from "../../js/index.ts";
import { useLibrary } from "../host.ts";
import { FormDialog, raise } from "../parts/dialog.tsx";
import { bound, Choice, Field, into, optionsOf } from "../parts/fields.tsx";
import { toast } from "../parts/toast.tsx";
import { ownScope, reveal, ScopePicker, shownScope } from "../scope.tsx";
import { common, kinds } from "../words.ts";
import { changesTo } from "./changes.ts";
import { words } from "./words.ts";

export const addMemory = (tier?: Tier) => raise((close) => <AddDialog tier={tier} onClose={close} />);
export const rewordMemory = (memory: Memory) => raise((close) => <RewordDialog memory={memory} onClose={close} />);

function AddDialog({ tier, onClose }: { tier: Tier | undefined; onClose: () => void }) {
  const library = useLibrary();
  const text = useSignal("");
  const kind = useSignal<Kind | undefined>(undefined);
  const scope = useSignal(ownScope(shownScope.value));

  async function add() {
    await library.remember(text.value, { kind: kind.value, scope: scope.value, tier });
    reveal(scope.value);
    toast(words.added);
  }

  const options = [[undefined, words.automatic] as const, ...optionsOf(kinds)];
  return (
    <FormDialog title={words.addTitle} action={words.add} onSubmit={add} onClose={onClose}>
      <Wording text={text} example={tier === "core" ? words.coreExample : words.example} />
      <div class="row fields">
        <Field label={words.kind}>
          <Choice value={kind.value} options={options} onChange={into(kind)} />
        </Field>
        <ScopePicker scope={scope} />
      </div>
    </FormDialog>
  );
}

function RewordDialog({ memory, onClose }: { memory: Memory; onClose: () => void }) {
  const changes = changesTo(useLibrary());
  const text = useSignal(memory.text);
  const save = async () => text.value === memory.text || changes.edit(memory, { text: text.value });
  return (
    <FormDialog title={common.edit} action={common.save} onSubmit={save} onClose={onClose}>
      <Wording text={text} />
    </FormDialog>
  );
}

/** A memory is a line, so Enter saves it, unless that Enter belongs to an input method. */
function Wording({ text, example }: { text: Signal<string>; example?: string }) {
  return (
    <Field label={words.text}>
      <textarea
        required
        rows={3}
        placeholder={example}
        {...bound(text)}
        onKeyDown={(event) => {
          // Safari ends the composition before this event, and marks it only by its code.
          if (event.key !== "Enter" || event.shiftKey || event.isComposing || event.keyCode === 229) return;
          event.preventDefault();
          event.currentTarget.form?.requestSubmit();
        }}
      />
    </Field>
  );
}

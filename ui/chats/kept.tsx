import { useSignal } from "@preact/signals";
import { delay, doomed } from "../delayed.ts";
import { useLibrary } from "../host.ts";
import { Alert } from "../parts/alert.tsx";
import { Carry } from "../parts/carry.tsx";
import { FormDialog, raise } from "../parts/dialog.tsx";
import { bound, Field } from "../parts/fields.tsx";
import { Folded } from "../parts/folded.tsx";
import { Section } from "../parts/section.tsx";
import { attempt, toast } from "../parts/toast.tsx";
import { MAIN_SCOPE, ownScope, reveal, ScopePicker, ScopeTag, shownScope } from "../scope.tsx";
import { useQuery } from "../tasks.ts";
import { common } from "../words.ts";
import { words } from "./words.ts";

export const keepReply = (text: string, scope: string) =>
  raise((close) => <KeepDialog reply={text} home={scope} onClose={close} />);

function KeepDialog({ reply, home, onClose }: { reply: string; home: string; onClose: () => void }) {
  const library = useLibrary();
  const [name, text, scope] = [useSignal(""), useSignal(reply), useSignal(ownScope(home))];

  const { answer: kept = [] } = useQuery(() => library.snippets({ scope: scope.value }), [scope.value]);
  const alike = kept.filter((old) => old.name.localeCompare(name.value.trim(), "en", { sensitivity: "base" }) === 0);
  const namesake = alike.find((old) => old.name === name.value.trim()) ?? alike[0];
  const agreed = useSignal<string | undefined>(undefined);

  async function keep() {
    await library.keep(namesake?.name ?? name.value, text.value, { scope: scope.value });
    reveal(scope.value);
    toast(words.didKeep);
  }

  return (
    <FormDialog title={words.keepTitle} action={words.keep} onSubmit={keep} onClose={onClose}>
      <Field label={words.name}>
        <input required autocomplete="off" placeholder={words.nameExample} {...bound(name)} />
      </Field>
      {namesake && (
        <label class="row">
          <input
            required
            type="checkbox"
            checked={agreed.value === namesake.id}
            onChange={({ currentTarget }) => (agreed.value = currentTarget.checked ? namesake.id : undefined)}
          />
          {words.replaceKept(namesake.name)}
        </label>
      )}
      <Field label={words.text}>
        <textarea required rows={8} {...bound(text)} />
      </Field>
      <ScopePicker scope={scope} />
    </FormDialog>
  );
}

export function KeptReplies() {
  const library = useLibrary();
  const { answer: kept, failure } = useQuery(() => library.snippets({ scope: shownScope.value }), [shownScope.value]);
  const forget = (conversation: string, name: string) =>
    attempt(() => delay(library, [{ forget: { conversation } }], words.willForgetKept(name)));
  return (
    <>
      <div class="row spread">
        <p class="hint">{words.keptHint}</p>
        <button type="button" onClick={() => keepReply("", shownScope.value ?? MAIN_SCOPE)}>
          {words.keepTitle}
        </button>
      </div>
      <Alert failure={failure} />
      {kept?.map(({ id, name, text, scope }) => (
        <Section key={id} title={name}>
          <Folded text={text} length={400} />
          <div class="row">
            <Carry text={text} />
            <button type="button" class="danger" onClick={() => forget(id, name)}>
              {common.forget}
            </button>
            {doomed.value.has(id) && <span class="tag warning">{common.forgetting}</span>}
            <ScopeTag scope={scope} />
          </div>
        </Section>
      ))}
    </>
  );
}

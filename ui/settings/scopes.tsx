import { useSignal } from "@preact/signals";
import { useId } from "preact/hooks";
import { aftermath } from "../delayed.ts";
import { useLibrary } from "../host.ts";
import { FormDialog, raise } from "../parts/dialog.tsx";
import { bound, Field } from "../parts/fields.tsx";
import { Section } from "../parts/section.tsx";
import { knownScopes, scopeName } from "../scope.tsx";
import { useQuery } from "../tasks.ts";
import { common } from "../words.ts";
import { words } from "./words.ts";

export function Scopes() {
  return (
    <Section title={words.scopes} hint={words.scopesHint}>
      <ul class="rows">
        {knownScopes().map((scope) => (
          <Scope key={scope} scope={scope} />
        ))}
      </ul>
    </Section>
  );
}

function Scope({ scope }: { scope: string }) {
  const library = useLibrary();
  const id = useId();
  const { answer: size } = useQuery(async () => {
    const [memories, { total }] = await Promise.all([library.count({ scope }), library.chats({ scope, limit: 1 })]);
    return { memories, chats: total };
  }, []);

  async function forget() {
    aftermath.value = [await library.forget({ scope })];
    await library.configure({ scopeNames: { [scope]: null } });
  }

  const rename = () => raise((close) => <RenameDialog scope={scope} onClose={close} />);
  const ask = () =>
    raise((close) => (
      <FormDialog
        danger
        title={words.forgetScope(scopeName(scope))}
        action={common.forget}
        onSubmit={forget}
        onClose={close}
      >
        <p>{words.forgetScopeHint}</p>
      </FormDialog>
    ));

  return (
    <li>
      <div class="summary">
        <p class="said" id={id}>
          {scopeName(scope)}
        </p>
        <p class="hint">{size && `${common.memories(size.memories)} · ${common.chats(size.chats)}`}</p>
      </div>
      <div class="row small">
        <button type="button" class="quiet" aria-describedby={id} onClick={rename}>
          {words.rename}
        </button>
        <button type="button" class="quiet danger" aria-describedby={id} onClick={ask}>
          {common.forget}
        </button>
      </div>
    </li>
  );
}

function RenameDialog({ scope, onClose }: { scope: string; onClose: () => void }) {
  const library = useLibrary();
  const name = useSignal(scopeName(scope));
  const save = () => library.configure({ scopeNames: { [scope]: name.value.trim() || null } });
  return (
    <FormDialog title={words.rename} action={common.save} onSubmit={save} onClose={onClose}>
      <Field label={words.name}>
        <input maxLength={100} autocomplete="off" {...bound(name)} />
      </Field>
    </FormDialog>
  );
}

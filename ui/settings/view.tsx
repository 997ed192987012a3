import { useSignal } from "@preact/signals";
import { aftermath, finishDelayed } from "../delayed.ts";
import { abandonImports } from "../files/importing.ts";
import { useHost, useLibrary } from "../host.ts";
import { Alert } from "../parts/alert.tsx";
import { FormDialog, raise } from "../parts/dialog.tsx";
import { Choice, Field, optionsOf, Toggle } from "../parts/fields.tsx";
import { Section } from "../parts/section.tsx";
import { toast } from "../parts/toast.tsx";
import { ViewTitle } from "../parts/view.tsx";
import { useQuery } from "../tasks.ts";
import { Advanced } from "./advanced.tsx";
import { useConfigure, type Values } from "./configuring.ts";
import { LanguageChoice } from "./language.tsx";
import { Scopes } from "./scopes.tsx";
import { retentions, words } from "./words.ts";

export function Settings() {
  const library = useLibrary();
  const { settings: HostSettings } = useHost();
  const { answer: values, failure } = useQuery(() => library.settings(), []);
  return (
    <>
      <ViewTitle title={words.title}>
        <LanguageChoice />
      </ViewTitle>
      <Alert failure={failure} />
      {HostSettings && <HostSettings library={library} />}
      {values && (
        <>
          <Retention retention={values.retention} />
          <Masking {...values.masking} />
          <Scopes />
          <Advanced values={values} />
        </>
      )}
      <Wipe />
    </>
  );
}

function Retention({ retention }: Pick<Values, "retention">) {
  const library = useLibrary();
  const configure = useConfigure();
  const options = optionsOf(retentions);
  const asked = useSignal<typeof retention | undefined>(undefined);
  const brevity = (choice: typeof retention) => options.findIndex(([option]) => option === choice);

  function choose(choice: typeof retention) {
    if (brevity(choice) > brevity(retention)) asked.value = choice;
    else configure({ retention: choice });
  }

  return (
    <Section title={words.retention} hint={words.retentionHint}>
      <Choice label={words.retention} value={asked.value ?? retention} options={options} onChange={choose} />
      {asked.value && (
        <FormDialog
          danger
          title={words.shorten}
          action={words.erase}
          onSubmit={() => library.configure({ retention: asked.value })}
          onClose={() => {
            asked.value = undefined;
          }}
        >
          <p>{words.shortenHint}</p>
        </FormDialog>
      )}
    </Section>
  );
}

function Masking({ enabled = false, names = [] }: Values["masking"]) {
  const configure = useConfigure();
  /** What is being typed, which the stored names must not tidy meanwhile. */
  const typed = useSignal<string | undefined>(undefined);

  // At each key, since a page that is closed or reloaded never leaves the field.
  function save(text: string) {
    typed.value = text;
    configure({ masking: { names: text.split("\n").flatMap((name) => name.trim() || []) } });
  }

  return (
    <Section title={words.masking} hint={words.maskingHint}>
      <Toggle label={words.mask} checked={enabled} onChange={(enabled) => configure({ masking: { enabled } })} />
      {enabled && (
        <Field label={words.names}>
          <textarea
            rows={2}
            value={typed.value ?? names.join("\n")}
            onInput={({ currentTarget }) => save(currentTarget.value)}
            onBlur={() => (typed.value = undefined)}
          />
        </Field>
      )}
    </Section>
  );
}

function Wipe() {
  const library = useLibrary();

  async function wipe() {
    await abandonImports();
    // Left waiting, it would forget part of a backup that is restored straight away.
    await finishDelayed(library);
    await library.clear();
    aftermath.value = [];
    toast(words.wiped);
  }

  const ask = () =>
    raise((close) => (
      <FormDialog danger title={words.wipe} action={words.erase} onSubmit={wipe} onClose={close}>
        <p>{words.wipeHint}</p>
        <label class="toggle">
          <input required type="checkbox" />
          {words.understood}
        </label>
      </FormDialog>
    ));

  return (
    <Section title={words.wipe} hint={words.wipeHint}>
      <button type="button" class="danger" onClick={ask}>
        {words.wipe}
      </button>
    </Section>
  );
}

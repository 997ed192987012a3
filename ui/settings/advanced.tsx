import { useId, useRef } from "preact/hooks";
import { useHost, useLibrary } from "../host.ts";
import { Alert } from "../parts/alert.tsx";
import { bound, Field, optionsOf, submitted, useDraft } from "../parts/fields.tsx";
import { Section } from "../parts/section.tsx";
import { toast } from "../parts/toast.tsx";
import { useAction, useQuery } from "../tasks.ts";
import { common, figure, kinds } from "../words.ts";
import { useConfigure, type Values, withdrawSaved } from "./configuring.ts";
import { budgets, words } from "./words.ts";

export function Advanced({ values }: { values: Values }) {
  const configure = useConfigure();
  const { option, progress, todo, fact } = kinds;
  const defaults = (changes: Parameters<typeof configure>[0]) => (
    <button type="button" class="link" onClick={() => configure(changes)}>
      {words.defaults}
    </button>
  );
  return (
    <details class="advanced">
      <summary>{words.advanced}</summary>
      <div class="stack">
        <Section title={words.budgets} hint={words.budgetsHint}>
          <div class="numbers">
            {optionsOf(budgets).map(([name, label]) => (
              <NumberField
                key={name}
                label={label}
                value={values[name]}
                limits={name === "threshold" ? { min: 0, max: 1, step: 0.01 } : { min: 0, max: 100_000 }}
                onChange={(value) => configure({ [name]: value })}
              />
            ))}
          </div>
          {defaults(Object.fromEntries(Object.keys(budgets).map((name) => [name, null])))}
        </Section>
        <Section title={words.ageing} hint={words.ageingHint}>
          <div class="numbers">
            {optionsOf({ option, progress, todo, fact, imported: words.imported }).map(([name, label]) => (
              <NumberField
                key={name}
                label={label}
                value={values.ageing[name] ?? 0}
                limits={{ min: 1, max: 100_000 }}
                onChange={(value) => configure({ ageing: { [name]: value } })}
              />
            ))}
          </div>
          {defaults({ ageing: null })}
        </Section>
        <Model />
        <Summariser current={values.summariser} />
      </div>
    </details>
  );
}

interface NumberProps {
  label: string;
  value: number;
  limits: { min: number; max: number; step?: number };
  onChange: (value: number) => void;
}

function NumberField({ label, value, limits, onChange }: NumberProps) {
  const saved = useRef<string>(undefined);
  // The engine's numbers have single precision, in which 0.6 reads 0.6000000238.
  const draft = useDraft(String(Number(value.toPrecision(6))), saved);
  const id = useId();
  const { min, max, step } = limits;
  const number = Number.parseFloat(draft.value);
  const isRefused = !(number >= min && number <= max && (step !== undefined || Number.isInteger(number)));
  const save = () => {
    saved.current = String(number);
    onChange(number);
  };
  return (
    <div>
      <Field label={label}>
        <input
          type="number"
          {...limits}
          {...bound(draft)}
          aria-invalid={isRefused}
          aria-describedby={id}
          onChange={isRefused ? withdrawSaved : save}
        />
      </Field>
      <p id={id} class="refusal" aria-live="polite">
        {isRefused && (step ? words.notInRange : words.notWhole)(figure(min), figure(max))}
      </p>
    </div>
  );
}

function Model() {
  const library = useLibrary();
  const { pack = "model/", model: Choosing } = useHost();
  const { answer: name } = useQuery(
    async (): Promise<string> => (await (await fetch(`${pack}pack.json`)).json()).name,
    [],
  );
  return (
    <Section title={words.model} hint={words.modelHint}>
      <p class="said" lang="en">
        {name}
      </p>
      {Choosing && <Choosing library={library} />}
    </Section>
  );
}

function Summariser({ current }: { current: Values["summariser"] }) {
  const library = useLibrary();
  const { allow } = useHost();
  const configure = useConfigure();
  const [url, model] = [useDraft(current?.url ?? ""), useDraft(current?.model ?? "")];
  const { start, failure } = useAction();

  async function save() {
    if (allow && !(await allow(url.value))) return;
    await library.configure({ summariser: { url: url.value, model: model.value.trim() } });
    toast(common.saved);
  }

  return (
    <Section title={words.summariser} hint={words.summariserHint}>
      <form class="stack" onSubmit={submitted(() => start(save))}>
        <div class="row fields">
          <Field label={words.address}>
            <input required type="url" placeholder="http://localhost:11434/v1" {...bound(url)} />
          </Field>
          <Field label={words.modelName}>
            <input required autocomplete="off" {...bound(model)} />
          </Field>
        </div>
        <Alert failure={failure} />
        <div class="row">
          <button type="submit">{current ? common.save : words.turnOn}</button>
          {current && (
            <button type="button" onClick={() => configure({ summariser: null })}>
              {words.turnOff}
            </button>
          )}
        </div>
      </form>
    </Section>
  );
}

import { type Signal, useSignal } from "@preact/signals";
import type { ComponentChildren } from "preact";
import { useId, useLayoutEffect } from "preact/hooks";
import { Icon } from "./icon.tsx";

/** A control under its label. */
export function Field({ label, children }: { label: string; children: ComponentChildren }) {
  return (
    // biome-ignore lint/a11y/noLabelWithoutControl: the control is the child
    <label class="field">
      <span>{label}</span>
      {children}
    </label>
  );
}

interface ToggleProps {
  label: string;
  checked: boolean;
  onChange: (checked: boolean) => void;
}

export function Toggle({ label, checked, onChange }: ToggleProps) {
  return (
    <label class="toggle">
      <input type="checkbox" checked={checked} onChange={(event) => onChange(event.currentTarget.checked)} />
      {label}
    </label>
  );
}

interface ChoiceProps<Value> {
  /** Left out inside a `Field`. */
  label?: string;
  value: Value;
  options: (readonly [value: Value, name: string])[];
  onChange: (value: Value) => void;
}

export function Choice<Value>({ label, value, options, onChange }: ChoiceProps<Value>) {
  return (
    <select
      aria-label={label}
      value={options.findIndex(([option]) => option === value)}
      onChange={(event) => onChange(options[event.currentTarget.selectedIndex]?.[0] as Value)}
    >
      {options.map(([option, name], index) => (
        <option key={String(option)} value={index}>
          {name}
        </option>
      ))}
    </select>
  );
}

/** A table of names as the options of a `Choice`. */
export const optionsOf = <Value extends string>(names: Record<Value, string>) =>
  Object.entries(names) as [Value, string][];

/** The props that tie a text field to a signal. */
export function bound(text: Signal<string>) {
  return {
    value: text.value,
    onInput(event: { currentTarget: { value: string } }) {
      text.value = event.currentTarget.value;
    },
  };
}

/**
 * What the user has made of a stored value. It outlasts a redraw, and gives way when the stored value changes, unless
 * that is only what this field has `saved`: the user may have typed on since.
 */
export function useDraft<Value>(stored: Value, saved?: { current: Value | undefined }) {
  const draft = useSignal(stored);
  useLayoutEffect(() => {
    if (stored !== saved?.current) draft.value = stored;
    if (saved) saved.current = undefined;
  }, [stored]);
  return draft;
}

/** A form's handler, which keeps the browser from leaving the page. */
export const submitted = (handle: () => unknown) => (event: Event) => {
  event.preventDefault();
  handle();
};

export function SearchField({ label, query }: { label: string; query: Signal<string> }) {
  return (
    <div class="search">
      <Icon name="search" />
      <input type="search" aria-label={label} placeholder={label} aria-keyshortcuts="/" {...bound(query)} />
    </div>
  );
}

/** A signal's setter, for an `onChange`. */
export const into =
  <Value,>(target: Signal<Value>) =>
  (value: Value) => {
    target.value = value;
  };

interface RadiosProps<Value extends string> {
  label: string;
  value: Value;
  names: Record<Value, string>;
  hints?: Record<Value, string>;
  onChange: (value: Value) => void;
}

export function Radios<Value extends string>({ label, value, names, hints, onChange }: RadiosProps<Value>) {
  const group = useId();
  return (
    <div class="radios" role="radiogroup" aria-label={label}>
      {optionsOf(names).map(([option, name]) => (
        <label key={option} class="toggle">
          <input type="radio" name={group} checked={option === value} onChange={() => onChange(option)} />
          <span>
            {name} {hints && <span class="hint">{hints[option]}</span>}
          </span>
        </label>
      ))}
    </div>
  );
}

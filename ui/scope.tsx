import type { Signal } from "@preact/signals";
import { words } from "./words/index.ts";

export const MAIN_SCOPE = "default";

/** claude.ai names accounts and Projects by UUID, of which the first group is enough to tell them apart. */
export function scopeName(scope: string) {
  const [account, ...project] = scope
    .replace(/(?:account-)?([\da-f]{8})(?:-[\da-f]{4}){3}-[\da-f]{12}/g, "$1")
    .split("/");
  return words.value.scopeName(account === MAIN_SCOPE ? undefined : account, project.join("/"));
}

/** Most people have one scope, and never see this. */
export function ScopePicker({ scope, scopes }: { scope: Signal<string>; scopes: string[] }) {
  const choices = [...new Set([MAIN_SCOPE, scope.value, ...scopes])];
  if (choices.length === 1) return null;
  return (
    <select
      aria-label={words.value.scope}
      value={scope.value}
      onChange={(event) => {
        scope.value = event.currentTarget.value;
      }}
    >
      {choices.map((choice) => (
        <option key={choice} value={choice}>
          {scopeName(choice)}
        </option>
      ))}
    </select>
  );
}

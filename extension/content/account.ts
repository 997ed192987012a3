// Which of the store's accounts this tab belongs to.

import { computed, signal } from "@preact/signals-core";
import { ask } from "./engine.ts";
import { ORGANISATION_COOKIE } from "./selectors.ts";

/** Why nothing may be saved or added: the page names no organisation, names a second one, or the user has to choose. */
export type AccountProblem = "unnamed" | "switched" | "unconfirmed";

const MAIN_ACCOUNT = "default";

/** Every tab shares the cookie, so only its first value is known to be about this tab. */
const organisation = signal<string | undefined>(undefined);
const switched = signal(false);
const bound = signal<string | undefined>(undefined);
const unconfirmed = signal(false);

export const account = computed(() => (switched.value ? undefined : bound.value));

export const accountProblem = computed((): AccountProblem | undefined => {
  if (switched.value) return "switched";
  if (bound.value) return undefined;
  if (!organisation.value) return "unnamed";
  return unconfirmed.value ? "unconfirmed" : undefined;
});

export function checkOrganisation() {
  const named = ORGANISATION_COOKIE.exec(document.cookie)?.[1];
  if (named && !organisation.value) {
    bound.value = undefined;
    organisation.value = named;
  }
  switched.value = named !== organisation.value;
}

/** The user's answer to whether this account is the one that the existing memories belong to. */
export function chooseMainAccount(confirmed: boolean) {
  if (organisation.value) bind(organisation.value, { confirmed });
  else if (confirmed) bound.value = MAIN_ACCOUNT;
}

/** Also starts the engine, so that it is warm by the time the user types. */
export function bindIfNeeded() {
  if (organisation.value && !bound.peek()) bind(organisation.value);
}

async function bind(named: string, answer: { confirmed?: boolean } = {}) {
  const binding = await ask("bindAccount", named, answer);
  if (!binding) return;
  if (binding.scope) bound.value = binding.scope;
  else unconfirmed.value = true;
}

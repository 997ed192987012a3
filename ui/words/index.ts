import { computed, signal } from "@preact/signals";
import { LANGUAGES, type Language, preferredLanguage } from "../language.ts";
import { en } from "./en.ts";
import { zhHans } from "./zh-hans.ts";
import { zhHant } from "./zh-hant.ts";

/** In the address, so that the choice survives a reload and needs no storage. */
const PARAMETER = "lang";

const chosen = new URL(location.href).searchParams.get(PARAMETER) ?? "";

export const language = signal(Object.hasOwn(LANGUAGES, chosen) ? (chosen as Language) : preferredLanguage());

export const words = computed(() => ({ en, "zh-Hans": zhHans, "zh-Hant": zhHant })[language.value]);

export function chooseLanguage(choice: Language) {
  language.value = choice;
  history.replaceState(null, "", `?${PARAMETER}=${choice}`);
}

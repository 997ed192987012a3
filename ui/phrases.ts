import { signal } from "@preact/signals";
import { LANGUAGES, type Language, preferredLanguage } from "./language.ts";

const KEY = "aforesaid-language";

const isLanguage = (tag: string | null): tag is Language => Object.hasOwn(LANGUAGES, tag ?? "");

export const language = signal(
  [new URL(location.href).searchParams.get("lang"), localStorage.getItem(KEY)].find(isLanguage) ?? preferredLanguage(),
);

export function chooseLanguage(choice: Language) {
  language.value = choice;
  localStorage.setItem(KEY, choice);
  // A language in the address would win at the next load.
  const address = new URL(location.href);
  address.searchParams.delete("lang");
  history.replaceState(history.state, "", address);
}

/** English needs a function for its plurals. Chinese takes the same values as `{0}`, `{1}`… */
type Phrase = [english: string | ((...values: never[]) => string), simplified: string, traditional: string];

/** Each phrase in the current language. A component that reads one is drawn again when the language changes. */
export function phrases<Table extends Record<string, Phrase>>(table: Table) {
  const getters = Object.entries(table).map(([name, phrase]) => [name, { get: () => said(phrase), enumerable: true }]);
  return Object.defineProperties({}, Object.fromEntries(getters)) as { readonly [Name in keyof Table]: Table[Name][0] };
}

function said([english, simplified, traditional]: Phrase) {
  if (language.value === "en") return english;
  const chinese = language.value === "zh-Hans" ? simplified : traditional;
  if (typeof english === "string") return chinese;
  return (...values: (string | number)[]) =>
    chinese.replace(/\{(\d)\}/g, (_, index) => values[index]?.toLocaleString(language.value) ?? "");
}

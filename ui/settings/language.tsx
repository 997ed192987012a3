import { LANGUAGES } from "../language.ts";
import { Choice, optionsOf } from "../parts/fields.tsx";
import { chooseLanguage, language } from "../phrases.ts";
import { words } from "./words.ts";

export function LanguageChoice() {
  return (
    <Choice label={words.language} value={language.value} options={optionsOf(LANGUAGES)} onChange={chooseLanguage} />
  );
}

// Gives a claude.ai tab its words, in one language, and its style sheets. As files, any page could probe for them.

import type { Kind } from "../../js/index.ts";
import { WORDS as ABOUT } from "../../ui/about.tsx";
import type { Language } from "../../ui/language.ts";
import theme from "../../ui/theme.css" with { type: "text" };
import fold from "./fold.css" with { type: "text" };
import strip from "./strip.css" with { type: "text" };
import { TAB_WORDS } from "./words.ts";

const COLUMNS = { en: 0, "zh-Hans": 1, "zh-Hant": 2 } as const;

export interface AssetRequest {
  assetsIn: Language;
}

/** A phrase as a message can carry it: its singular if it has one, then its usual form. `{0}` stands for the value. */
type Forms = string[];

function formsOf(phrase: string | ((value: never) => string)): Forms {
  if (typeof phrase === "string") return [phrase];
  return [1, "{0}"].map((value) => phrase(value as never));
}

export interface Assets {
  words: Record<keyof typeof TAB_WORDS | Kind | Exclude<keyof typeof ABOUT.en, "kinds" | "titled">, Forms>;
  styles: { strip: string; fold: string };
  /** The shortcuts as the user has them, by command. One that has no key is empty. */
  keys: Record<string, string | undefined>;
}

async function assets(language: Language): Promise<Assets> {
  const { kinds, titled: _, ...about } = ABOUT[language];
  const words = [
    ...Object.entries(TAB_WORDS).map(([key, row]) => [key, formsOf(row[COLUMNS[language]])]),
    ...Object.entries({ ...kinds, ...about }).map(([key, phrase]) => [key, formsOf(phrase)]),
  ];
  const keys = (await chrome.commands.getAll()).map(({ name, shortcut }) => [name, shortcut]);
  return {
    words: Object.fromEntries(words),
    styles: { strip: theme + strip, fold },
    keys: Object.fromEntries(keys),
  };
}

export function serveTabAssets() {
  chrome.runtime.onMessage.addListener(({ assetsIn }: Partial<AssetRequest>, _sender, respond) => {
    if (assetsIn) assets(assetsIn).then(respond);
    return assetsIn !== undefined;
  });
}

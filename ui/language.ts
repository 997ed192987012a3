export const LANGUAGES = { en: "English", "zh-Hans": "简体中文", "zh-Hant": "繁體中文" };

export type Language = keyof typeof LANGUAGES;

/** The first of the browser's languages that we speak. */
export function preferredLanguage(): Language {
  for (const tag of navigator.languages) {
    const { language, script } = new Intl.Locale(tag).maximize();
    if (language === "en") break;
    if (language === "zh") return script === "Hant" ? "zh-Hant" : "zh-Hans";
  }
  return "en";
}

/** English only: Chinese has no plural. */
export function counted(count: number, one: string, many = `${one}s`) {
  return `${count.toLocaleString("en")} ${count === 1 ? one : many}`;
}

import { computed } from "@preact/signals";
import { language } from "../phrases.ts";
import { en } from "./en.ts";
import { zhHans } from "./zh-hans.ts";
import { zhHant } from "./zh-hant.ts";

export { chooseLanguage, language } from "../phrases.ts";

export const words = computed(() => ({ en, "zh-Hans": zhHans, "zh-Hant": zhHant })[language.value]);

// The tab's words and style sheets, which it gets from the background.

import { signal } from "@preact/signals-core";
import { preferredLanguage } from "../../ui/language.ts";
import type { AssetRequest, Assets } from "../tab-assets/serve.ts";

export const language = preferredLanguage();
export const assets = signal<Assets | undefined>(undefined);

export async function loadAssets() {
  if (assets.peek()) return;
  const loaded = await chrome.runtime.sendMessage<AssetRequest, Assets>({ assetsIn: language }).catch(() => undefined);
  assets.value ??= loaded;
}

export function say(key: keyof Assets["words"], value: string | number = "") {
  const forms = assets.value?.words[key] ?? [""];
  return (forms.at(value === 1 ? 0 : -1) as string).replace("{0}", () => `${value}`);
}

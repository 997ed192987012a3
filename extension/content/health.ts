// Owning up when the page is not what we know.

import { computed, signal } from "@preact/signals-core";
import type { Fault } from "./commands.ts";
import { Debounced } from "./debounced.ts";
import { failures } from "./engine.ts";
import { placesEarly } from "./placed.ts";
import {
  ARTICLE,
  COMPOSERS,
  EDITORS,
  HEADERS,
  PATHS,
  REPLY,
  ROW,
  SEND_BUTTON,
  STREAMING_FLAG,
  USER_MESSAGE,
} from "./selectors.ts";

/** A slow page is not a changed one. */
const GRACE_MILLIS = 8000;

const missing = signal<Fault | null>(null);
const longMissing = new Debounced<Fault | null>(GRACE_MILLIS);

export const fault = computed(() => (missing.value === longMissing.stable.value && missing.value) || undefined);

export function noteMissing(part: Fault | null) {
  missing.value = part;
  longMissing.see(part);
  if (!part) longMissing.flush();
}

/** Counts and names only. An attribute's value may be a file's name, and an address a chat's id. */
export function diagnostic() {
  const tried = [HEADERS, EDITORS, COMPOSERS, ROW, USER_MESSAGE, REPLY, ARTICLE, STREAMING_FLAG, SEND_BUTTON].flat();
  const shapes: Record<string, number> = {};
  for (const element of document.querySelectorAll("body *")) {
    const names = element.getAttributeNames().filter((name) => /^(data-|aria-|role|contenteditable)/.test(name));
    const shape = [element.localName, ...names].join(" ");
    if (names.length > 0) shapes[shape] = (shapes[shape] ?? 0) + 1;
  }
  const report = {
    version: chrome.runtime.getManifest().version,
    browser: navigator.userAgent,
    page: Object.entries(PATHS).find(([, path]) => path.test(location.pathname))?.[0],
    fault: fault.value,
    failures: Object.entries(failures.value).flatMap(([call, failure]) => (failure ? `${call}: ${failure.code}` : [])),
    placesEarly: placesEarly(),
    matches: Object.fromEntries(tried.map((selector) => [selector, document.querySelectorAll(selector).length])),
    shapes,
  };
  return JSON.stringify(report, null, 1);
}

// The toolbar icon. A state is shown by a mark and a title, and never by colour alone.

import { effect } from "@preact/signals-core";
import type { IconState } from "../engine/protocol.ts";
import { preferences, watchPreferences } from "../preferences.ts";
import { CLAUDE_PAGES } from "../site.ts";

const LOOKS = {
  on: { picture: "", text: "", color: "#1d6b5a" },
  paused: { picture: "paused-", text: "II", color: "#5f6560" },
  off: { picture: "paused-", text: "?", color: "#5f6560" },
  broken: { picture: "", text: "!", color: "#a8321f" },
};

/** With no tab, this is for every tab that has not spoken for itself. */
export async function showState(state: IconState, tabId?: number) {
  const { picture, text, color } = LOOKS[state];
  const path = Object.fromEntries([16, 32].map((size) => [size, `/icons/${picture}${size}.png`]));
  await Promise.all([
    chrome.action.setIcon({ tabId, path }),
    chrome.action.setBadgeText({ tabId, text }),
    chrome.action.setBadgeBackgroundColor({ tabId, color }),
    chrome.action.setBadgeTextColor({ tabId, color: "#ffffff" }),
    chrome.action.setTitle({ tabId, title: chrome.i18n.getMessage(state) }),
    // The tab may have closed.
  ]).catch(() => {});
}

/** A browser lets the user take claude.ai away, and then no tab is there to say that nothing works. */
async function showOverallState() {
  const allowed = await chrome.permissions.contains({ origins: [CLAUDE_PAGES] });
  const { consented, paused } = preferences.peek() ?? {};
  await showState(!allowed ? "broken" : !consented ? "off" : paused?.includes("everything") ? "paused" : "on");
}

export function followOverallState() {
  watchPreferences();
  effect(() => void (preferences.value && showOverallState()));
  chrome.permissions.onAdded.addListener(showOverallState);
  chrome.permissions.onRemoved.addListener(showOverallState);
}

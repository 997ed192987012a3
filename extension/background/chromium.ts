// Chromium's service worker. It holds no state, since it is stopped at will.

import { askTab } from "../content/commands.ts";
import { request } from "../engine/messages.ts";
import { CLAUDE_PAGES } from "../site.ts";
import { relayToHost } from "../sync/native.ts";
import { startBackground } from "./start.ts";

let opening: Promise<void> | undefined;

async function openEngineDocument() {
  const open = await chrome.runtime.getContexts({ contextTypes: ["OFFSCREEN_DOCUMENT"] });
  if (open.length > 0) return;
  await chrome.offscreen.createDocument({
    url: "offscreen.html",
    reasons: ["WORKERS"],
    justification: "Runs the memory engine in a worker, which a service worker cannot start.",
  });
}

function wake() {
  // A second createDocument throws, so tabs that ask together share one attempt.
  opening ??= openEngineDocument().finally(() => {
    opening = undefined;
  });
  return opening;
}

startBackground(wake, {
  save: (chats) => wake().then(() => request({ call: "save", chats })),
  prepareBackup: (preferences) => wake().then(() => request({ call: "prepareBackup", preferences })),
});

relayToHost();
chrome.sidePanel.setPanelBehavior({ openPanelOnActionClick: true });

/** Unlike Firefox, Chromium leaves the tabs that are open at an install or an update without a working script. */
async function joinOpenTabs() {
  const scripts: { js?: string[]; world?: "MAIN" }[] = chrome.runtime.getManifest().content_scripts ?? [];
  const join = async ({ id: tabId = chrome.tabs.TAB_ID_NONE }: chrome.tabs.Tab) => {
    if (await askTab(tabId, "state")) return;
    for (const { js: files = [], world } of scripts)
      await chrome.scripting.executeScript({ target: { tabId }, files, world });
  };
  // A tab that is still loading, or that the browser has put to sleep, gets its scripts the usual way.
  await Promise.allSettled((await chrome.tabs.query({ url: CLAUDE_PAGES, discarded: false })).map(join));
}

// Turning the extension back on fires no event. The session's storage is empty then, as it is after an update.
chrome.storage.session.get("joined").then(async ({ joined }) => {
  if (joined) return;
  await joinOpenTabs();
  await chrome.storage.session.set({ joined: true });
});

// The keyboard shortcuts and the context menu. The tab does the work, since it knows its chat and whether it may be read.

import { askTab } from "../content/commands.ts";
import { CLAUDE_PAGES } from "../site.ts";

/** By their names in the manifest. */
const COMMANDS = { search: "search", add: "add", pause: "pause", remember: "rememberSelection" } as const;

function run(name: string | number, tab: chrome.tabs.Tab | undefined) {
  if (tab?.id !== undefined && name in COMMANDS) askTab(tab.id, COMMANDS[name as keyof typeof COMMANDS]);
}

export function forwardCommands() {
  chrome.commands.onCommand.addListener(run);
  chrome.contextMenus.onClicked.addListener(({ menuItemId }, tab) => run(menuItemId, tab));
}

export async function addMenu() {
  await chrome.contextMenus.removeAll();
  chrome.contextMenus.create({
    id: "remember",
    title: chrome.i18n.getMessage("remember"),
    contexts: ["selection"],
    documentUrlPatterns: [CLAUDE_PAGES],
  });
}

// The tab that the panel stands beside.

import { signal } from "@preact/signals";
import { askTab, type TabState } from "../../content/commands.ts";
import type { Notice } from "../../engine/protocol.ts";
import { CLAUDE } from "../../site.ts";
import { words } from "./words.ts";

export interface ActiveTab {
  id: number;
  /** Absent from another site, and from a claude.ai tab that our script is not in. */
  state: TabState | undefined;
  /** On claude.ai and loaded, and still it does not answer. */
  silent: boolean;
}

export const activeTab = signal<ActiveTab | undefined>(undefined);

let looks = 0;

async function look() {
  const turn = ++looks;
  const [{ id = chrome.tabs.TAB_ID_NONE, url, status } = {}] = await chrome.tabs.query({
    active: true,
    currentWindow: true,
  });
  const state = url?.startsWith(`${CLAUDE}/`) ? await askTab(id, "state") : null;
  if (turn === looks)
    activeTab.value = { id, state: state ?? undefined, silent: state === undefined && status === "complete" };
}

export function followActiveTab() {
  chrome.tabs.onActivated.addListener(() => void look());
  chrome.tabs.onUpdated.addListener((_id, _change, { active }) => void (active && look()));
  chrome.runtime.onMessage.addListener(
    ({ notice }: Notice, { tab }) => void (notice === "state" && tab?.active && look()),
  );
  look();
}

export async function insert(text: string) {
  const tab = activeTab.peek();
  if (!tab?.state || !(await askTab(tab.id, "fill", text))) throw new Error(words.noBox);
}

import { askTab } from "../content/commands.ts";
import { CLAUDE } from "../site.ts";

/** How long a new tab has to load claude.ai and answer. */
const LOADING = { attempts: 80, millis: 250 };

/** Opens a new chat with this in its prompt box, unsent. Gives its tab, and whether the text got there. */
export async function startChat(address: string, text: string) {
  const { id: tab = chrome.tabs.TAB_ID_NONE } = await chrome.tabs.create({ url: new URL(address, CLAUDE).href });
  for (let attempt = 0; attempt < LOADING.attempts; attempt++) {
    const isFilled = await askTab(tab, "fill", text);
    if (isFilled !== undefined) return { tab, isFilled };
    await new Promise((resolve) => setTimeout(resolve, LOADING.millis));
  }
  return { tab, isFilled: false };
}

import type { BrowserContext, Worker } from "@playwright/test";
import type { ChatPage } from "./chat-page.ts";

interface Extension {
  context: BrowserContext;
  serviceWorker(): Promise<Worker>;
}

/** Asks a tab what the side panel may ask it. */
export async function askTab(extension: Extension, chat: ChatPage, command: string, ...request: unknown[]) {
  await chat.page.bringToFront();
  const send = async (message) => {
    const [tab] = await chrome.tabs.query({ active: true, lastFocusedWindow: true });
    return chrome.tabs.sendMessage(tab.id, message);
  };
  return (await extension.serviceWorker()).evaluate(send, { command, request });
}

/** Calls the package on the extension's store, as a second owner with no model. */
export async function askEngine(extension: Extension, name: string, ...request: unknown[]) {
  const page = await extension.context.newPage();
  await page.goto(new URL("manifest.json", (await extension.serviceWorker()).url()).href);
  const call = async ({ name, request }) => {
    const memory = await (await import(`${location.origin}/lib/index.js`)).open({ model: null });
    return memory[name](...request).finally(memory.close);
  };
  return page.evaluate(call, { name, request }).finally(() => page.close());
}

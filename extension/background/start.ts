// What the background does in every browser. Listeners are added at once, or the browser would not wake it for them.

import { BACKUP_KEY } from "../backup.ts";
import { answerWith } from "../engine/messages.ts";
import type { BackgroundService, Notice } from "../engine/protocol.ts";
import { CLAUDE } from "../site.ts";
import { serveTabAssets } from "../tab-assets/serve.ts";
import { backUpIfDue } from "./backup.ts";
import { addMenu, forwardCommands } from "./commands.ts";
import { followOverallState, showState } from "./icon.ts";

const PAGES = { welcome: "/welcome.html", backup: "/library.html#files" };

/** `wake` resolves when the engine's host is listening. */
export function startBackground(wake: () => Promise<void>, engine: BackgroundService) {
  chrome.runtime.onMessage.addListener((message: Notice, sender, respond) => {
    switch (message.notice) {
      case "wake":
        return answerWith(wake(), respond);
      case "unsaved":
        return answerWith(engine.save(message.chats), respond);
      case "open":
        return answerWith(chrome.tabs.create({ url: addressOf(message), openerTabId: sender.tab?.id }), respond);
      case "show":
        return answerWith(chrome.tabs.create({ url: PAGES[message.page], openerTabId: sender.tab?.id }), respond);
      case "written":
        return answerWith(backUpIfDue(engine, message.isImport), respond);
      case "state":
        backUpIfDue(engine);
        return answerWith(showState(message.state, sender.tab?.id), respond);
      default:
        return false;
    }
  });

  serveTabAssets();
  forwardCommands();
  followOverallState();
  chrome.runtime.onInstalled.addListener(() => Promise.all([addMenu(), welcomeOnce()]));
  chrome.runtime.onStartup.addListener(() => backUpIfDue(engine));
  chrome.storage.local.onChanged.addListener((changes) => BACKUP_KEY in changes && backUpIfDue(engine));
}

/** The event's reason will not do: a copy that is loaded for one run is installed anew at every start. */
async function welcomeOnce() {
  if ((await chrome.storage.local.get("welcomed")).welcomed) return;
  await chrome.storage.local.set({ welcomed: true });
  await chrome.tabs.create({ url: PAGES.welcome });
}

function addressOf({ conversation, memory, onSite }: Extract<Notice, { notice: "open" }>) {
  if (onSite) return `${CLAUDE}/chat/${encodeURIComponent(conversation)}`;
  return `/library.html#${memory ? "memories" : "chats"}/${encodeURIComponent(memory ?? conversation)}`;
}

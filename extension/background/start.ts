// What the background does in every browser. Listeners are added at once, or the browser would not wake it for them.

import { BACKUP_KEY } from "../backup.ts";
import { answerWith } from "../engine/messages.ts";
import type { Errands, Notice } from "../engine/protocol.ts";
import { CLAUDE } from "../site.ts";
import { backUpIfDue } from "./backup.ts";
import { addMenu, forwardCommands } from "./commands.ts";
import { followOverallState, showState } from "./icon.ts";

/** `wake` resolves when the engine's host is listening. */
export function startBackground(wake: () => Promise<void>, errands: Errands) {
  chrome.runtime.onMessage.addListener((message: Notice, sender, respond) => {
    switch (message.notice) {
      case "wake":
        return answerWith(wake(), respond);
      case "unsaved":
        return answerWith(errands.save(message.chats), respond);
      case "open":
        return answerWith(chrome.tabs.create({ url: addressOf(message), openerTabId: sender.tab?.id }), respond);
      case "state":
        backUpIfDue(errands);
        return answerWith(showState(message.state, sender.tab?.id), respond);
      default:
        return false;
    }
  });

  forwardCommands();
  followOverallState();
  chrome.runtime.onInstalled.addListener(addMenu);
  chrome.runtime.onStartup.addListener(() => backUpIfDue(errands));
  chrome.storage.local.onChanged.addListener((changes) => BACKUP_KEY in changes && backUpIfDue(errands));
}

function addressOf({ conversation, memory, onSite }: Extract<Notice, { notice: "open" }>) {
  if (onSite) return `${CLAUDE}/chat/${encodeURIComponent(conversation)}`;
  return `/library.html#${memory ? "memories" : "chats"}/${encodeURIComponent(memory ?? conversation)}`;
}

// Chromium hosts the engine in this document, since a service worker cannot start a worker and is stopped when idle.

import { hostEngine } from "./host.ts";
import { tellBackground } from "./link.ts";
import { answerWith } from "./messages.ts";

const errands = hostEngine({
  restart: () => close(),
  // The browser may be quitting.
  written: (isImport) => void tellBackground({ notice: "written", isImport }).catch(() => {}),
});

chrome.runtime.onMessage.addListener(({ errand, chats, preferences }, sender, respond) => {
  if (!sender.url?.startsWith(chrome.runtime.getURL(""))) return false;
  if (errand === "save") return answerWith(errands.save(chats), respond);
  return errand === "prepareBackup" && answerWith(errands.prepareBackup(preferences), respond);
});

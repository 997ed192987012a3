// Chromium hosts the engine in this document, since a service worker cannot start a worker and is stopped when idle.

import { hostEngine } from "./host.ts";
import { tellBackground } from "./link.ts";
import { answerWith } from "./messages.ts";

const engine = hostEngine({
  restart: () => close(),
  // The browser may be quitting.
  written: (isImport) => void tellBackground({ notice: "written", isImport }).catch(() => {}),
});

chrome.runtime.onMessage.addListener(({ call, chats, preferences }, sender, respond) => {
  if (!sender.url?.startsWith(chrome.runtime.getURL(""))) return false;
  if (call === "save") return answerWith(engine.save(chats), respond);
  return call === "prepareBackup" && answerWith(engine.prepareBackup(preferences), respond);
});

// The service worker holds no state, since Chrome stops it at will. It opens the engine's document and the library.

import { WAKE } from "./engine/protocol.ts";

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

chrome.runtime.onMessage.addListener((message, _sender, respond) => {
  if (message !== WAKE) return false;
  // A second createDocument throws, so tabs that ask together share one attempt.
  opening ??= openEngineDocument().finally(() => {
    opening = undefined;
  });
  opening.then(
    () => respond({}),
    (error: Error) => respond({ failure: error.message }),
  );
  return true;
});

chrome.action.onClicked.addListener(() => chrome.tabs.create({ url: "library.html" }));

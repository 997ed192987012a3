// Serves the one engine to every claude.ai tab and every page of the extension.

import { type BirpcReturn, createBirpc } from "birpc";
import {
  CHANGES,
  type ChatEvents,
  type ChatService,
  LISTENING,
  type LibraryEvents,
  type LibraryService,
  overBroadcastChannel,
  overPort,
} from "./protocol.ts";
import { backgroundService, chatService, libraryService } from "./services.ts";
import { type HostDocument, Supervisor } from "./supervisor.ts";

/** An import changes the store many times a second, and every tab answers the news with a recall. */
const TELL_MILLIS = 100;

type Tab = BirpcReturn<ChatEvents, ChatService>;

export function hostEngine(host: HostDocument) {
  const tabs = new Set<Tab>();
  const pages = new BroadcastChannel(CHANGES);
  let aboutToTell = false;
  const supervisor = new Supervisor(host, (change) => {
    pages.postMessage(change);
    tellTabsSoon();
  });
  // A page has begun or undone a forgetting, which the store does not know of yet.
  addEventListener("storage", tellTabsSoon);

  function tellTabsSoon() {
    if (!aboutToTell) setTimeout(tellTabs, TELL_MILLIS);
    aboutToTell = true;
  }

  function tellTabs() {
    aboutToTell = false;
    // A tab may have closed a moment ago, and then needs no telling.
    for (const tab of tabs) tab.changed.asEvent().catch(() => {});
  }

  function serveTab(port: chrome.runtime.Port) {
    const tab: Tab = createBirpc(chatService(supervisor), { ...overPort(port), onGeneralError: () => tab.$closed });
    tabs.add(tab);
    port.onDisconnect.addListener(() => tabs.delete(tab));
    return tab;
  }

  function servePage(port: chrome.runtime.Port) {
    const service = libraryService(supervisor, host, (...event) => page.$closed || page.progress.asEvent(...event));
    const page: BirpcReturn<LibraryEvents, LibraryService> = createBirpc(service, {
      ...overBroadcastChannel(port),
      onGeneralError: () => page.$closed,
    });
    return page;
  }

  chrome.runtime.onConnect.addListener((port) => {
    const client = port.sender?.origin === location.origin ? servePage(port) : serveTab(port);
    port.onDisconnect.addListener(() => {
      // Chrome logs an error unless the reason is read.
      void chrome.runtime.lastError;
      client.$close();
    });
    port.postMessage(LISTENING);
  });

  return backgroundService(supervisor);
}

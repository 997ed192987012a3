// The one engine, in a document that outlives the service worker. It serves every claude.ai tab and the library.

import { type BirpcReturn, createBirpc } from "birpc";
import { type Aforesaid, open } from "../../js/index.ts";
import { recallWithSources, WRITES } from "../../ui/library.ts";
import {
  besidePort,
  type ChatEvents,
  type ChatService,
  LISTENING,
  type LibraryEvents,
  type LibraryService,
  overPort,
} from "./protocol.ts";

type Tab = BirpcReturn<ChatEvents, ChatService>;

const tabs = new Set<Tab>();
let opening: Promise<Aforesaid> | undefined;

/** A failure to open reaches whoever asked, and the next call tries again. */
async function read<T>(call: (engine: Aforesaid) => Promise<T>) {
  if (!opening) {
    opening = open();
    opening.then(
      (engine) => engine.ready().then(tellTabs, tellTabs),
      () => {
        opening = undefined;
      },
    );
  }
  return call(await opening);
}

function write<T>(call: (engine: Aforesaid) => Promise<T>) {
  return read((engine) =>
    call(engine).finally(() => {
      tellTabs();
      // What was written is recalled by meaning only once it is embedded.
      engine.idle().then(tellTabs, tellTabs);
    }),
  );
}

function tellTabs() {
  // A tab may have closed a moment ago, and then needs no telling.
  for (const tab of tabs) tab.changed.asEvent().catch(() => {});
}

function serveTab(port: chrome.runtime.Port) {
  const service: ChatService = {
    observe: (chat) => write((engine) => engine.observe(chat)),
    recall: (prompt, options) => read((engine) => recallWithSources(engine, prompt, options)),
    ready: () => read((engine) => engine.ready()),
    // Every tab asks as it opens, and only the user's answer is news to the others.
    bindAccount: (organisation, answer) =>
      (answer?.confirmed === undefined ? read : write)((engine) => engine.bindAccount(organisation, answer)),
  };
  const tab: Tab = createBirpc(service, { ...overPort(port), onGeneralError: () => tab.$closed });
  tabs.add(tab);
  port.onDisconnect.addListener(() => tabs.delete(tab));
  return tab;
}

function serveLibrary(port: chrome.runtime.Port) {
  const service: LibraryService = {
    call: (name, request) =>
      (WRITES.some((other) => other === name) ? write : read)((engine) => Reflect.apply(engine[name], engine, request)),
    import: (file) =>
      write((engine) =>
        // The import goes on when its page is closed.
        engine.import(file, { onProgress: (progress) => page.$closed || page.progress.asEvent(progress) }),
      ),
  };
  const page: BirpcReturn<LibraryEvents, LibraryService> = createBirpc(service, {
    ...besidePort(port),
    onGeneralError: () => page.$closed,
  });
  return page;
}

chrome.runtime.onConnect.addListener((port) => {
  const client = port.sender?.origin === location.origin ? serveLibrary(port) : serveTab(port);
  port.onDisconnect.addListener(() => {
    // Chrome logs an error unless the reason is read.
    void chrome.runtime.lastError;
    client.$close();
  });
  port.postMessage(LISTENING);
});

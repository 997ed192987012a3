import { type BirpcOptions, type BirpcReturn, createBirpc } from "birpc";
import { WAKE } from "./protocol.ts";

/** The engine's document went away. Whatever was asked may or may not have been done. */
export class Disconnected extends Error {
  constructor() {
    super("the engine stopped");
  }
}

/** After an update, a content script lives on with no extension behind it. */
export function isOrphaned() {
  return chrome.runtime?.id === undefined;
}

/** Gives a function that returns the engine's service, starting the engine and reconnecting whenever that is needed. */
export function linkToEngine<Service extends object, Events extends object>(
  events: Events,
  channel: (port: chrome.runtime.Port) => BirpcOptions<Service, Events>,
) {
  let link: Promise<BirpcReturn<Service, Events>> | undefined;

  async function connect() {
    const { failure } = await chrome.runtime.sendMessage<string, { failure?: string }>(WAKE);
    if (failure) throw new Error(failure);
    const port = chrome.runtime.connect({ name: crypto.randomUUID() });
    await new Promise((resolve, reject) => {
      port.onMessage.addListener(resolve);
      port.onDisconnect.addListener(() => reject(new Disconnected()));
      // Chrome logs an error unless the reason is read.
      port.onDisconnect.addListener(() => chrome.runtime?.lastError);
    });
    const service = createBirpc<Service, Events>(events, channel(port));
    const close = () => {
      link = undefined;
      service.$close(new Disconnected());
      port.onDisconnect.removeListener(close);
      removeEventListener("pageshow", closeIfRestored);
    };
    // The back/forward cache closes a page's ports without telling it.
    const closeIfRestored = (event: PageTransitionEvent) => event.persisted && close();
    port.onDisconnect.addListener(close);
    addEventListener("pageshow", closeIfRestored);
    return service;
  }

  return () => {
    link ??= connect().catch((error) => {
      link = undefined;
      throw error;
    });
    return link;
  };
}

// A client's side of the link to the engine: it starts the engine, and finds it again after it has gone.

import { type BirpcOptions, type BirpcReturn, createBirpc } from "birpc";
import { request } from "./messages.ts";
import { LISTENING, type Notice } from "./protocol.ts";

/** The pauses before each further attempt. They end, so that a request that crashes the engine cannot do so for ever. */
const RETRY_MILLIS = [0, 100, 250, 500, 1000, 2000, 4000, 8000];

/** The engine's host went away. Whatever was asked may or may not have been done. */
class Disconnected extends Error {
  constructor(cause?: string) {
    super(cause ? `the engine did not start: ${cause}` : "the engine stopped");
  }
}

/** After an update, a content script lives on with no extension behind it. */
export function isOrphaned() {
  return chrome.runtime?.id === undefined;
}

export const tellBackground = (notice: Notice) => request(notice);

/** For a call that is safe to repeat: makes it again whenever the engine went away under it. */
export async function withReconnect<T>(call: () => Promise<T>) {
  for (const pause of RETRY_MILLIS) {
    try {
      return await call();
    } catch (error) {
      if (!(error instanceof Disconnected) || isOrphaned()) throw error;
      await new Promise((resolve) => setTimeout(resolve, pause));
    }
  }
  return call();
}

/** Gives a function that returns the engine's service, starting the engine and reconnecting whenever that is needed. */
export function linkToEngine<Service extends object, Events extends object>(
  events: Events,
  channel: (port: chrome.runtime.Port) => BirpcOptions<Service, Events>,
) {
  let link: Promise<BirpcReturn<Service, Events>> | undefined;

  async function connect() {
    await tellBackground({ notice: "wake" }).catch((error) => Promise.reject(new Disconnected(error.message)));
    const port = chrome.runtime.connect({ name: crypto.randomUUID() });
    await new Promise<void>((resolve, reject) => {
      port.onMessage.addListener((word) => word === LISTENING && resolve());
      // Chrome logs an error unless the reason is read.
      port.onDisconnect.addListener(() => reject(new Disconnected(chrome.runtime?.lastError?.message)));
    });
    const service = createBirpc<Service, Events>(events, channel(port));
    const close = () => {
      if (service.$closed) return;
      link = undefined;
      service.$close(new Disconnected());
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

// What the extension's parts say to the one engine, and over what.

import type { ChannelOptions } from "birpc";
import type { Aforesaid, ImportProgress } from "../../js/index.ts";
import { describeFailure, type Library, type SourcedRecall } from "../../ui/library.ts";

/** Asks the service worker to open the engine's document. */
export const WAKE = "wake";

/** The engine's first word on a new port. */
export const LISTENING = "listening";

/** All that a claude.ai tab may ask: it cannot list, search, export or forget. */
export interface ChatService extends Pick<Aforesaid, "observe" | "bindAccount" | "ready"> {
  recall(...request: Parameters<Aforesaid["recall"]>): Promise<SourcedRecall>;
}

export interface ChatEvents {
  /** The store changed or the model came up, so a recall may now answer differently. */
  changed(): void;
}

export interface LibraryService {
  call(name: Exclude<keyof Library, "import">, request: unknown[]): Promise<unknown>;
  /** A callback cannot cross a channel, so progress comes as an event. */
  import(file: Blob): ReturnType<Library["import"]>;
}

export interface LibraryEvents {
  progress(progress: ImportProgress): void;
}

/** Neither kind of channel keeps an error's code. */
const serialize: ChannelOptions["serialize"] = (packet) =>
  packet.e ? { ...packet, e: describeFailure(packet.e) } : packet;

export function overPort(port: chrome.runtime.Port): ChannelOptions {
  return {
    post: (packet) => port.postMessage(packet),
    on: (receive) => port.onMessage.addListener(receive),
    serialize,
  };
}

/**
 * A port carries only JSON, and files must pass by reference. A broadcast channel does that, and reaches only the
 * extension's own pages, never a content script. The port gives it a name, and tells each side when the other is gone.
 */
export function besidePort(port: chrome.runtime.Port): ChannelOptions {
  const channel = new BroadcastChannel(port.name);
  return {
    post: (packet) => channel.postMessage(packet),
    on: (receive) => channel.addEventListener("message", (event) => receive(event.data)),
    off: () => channel.close(),
    serialize,
  };
}

// The port to the host that `aforesaid connect` registers. Only the background may open one.

import { type BirpcReturn, createBirpc } from "birpc";
import { HOST_NAME, type HostEvents, type HostService } from "../../js/sync/native/protocol.ts";
import { answerWith } from "../engine/messages.ts";
import { reopenSettings } from "./permission.ts";

/** A broadcast on this channel says that the host's folder has changed. */
export const HOST_NEWS = "host-news";

export interface HostCall {
  host: keyof HostService;
  request: unknown[];
}

let host: BirpcReturn<HostService, HostEvents> | undefined;
let hangUp = () => {};

function connect() {
  if (!chrome.runtime.connectNative) throw new Error("the extension has no leave to start the program");
  const port = chrome.runtime.connectNative(HOST_NAME);
  const news = new BroadcastChannel(HOST_NEWS);
  const service = createBirpc<HostService, HostEvents>(
    { changed: () => news.postMessage(null) },
    { post: (packet) => port.postMessage(packet), on: (receive) => port.onMessage.addListener(receive) },
  );
  const close = (cause = "the program has stopped") => {
    host = undefined;
    news.close();
    service.$close(new Error(cause));
  };
  // Firefox gives the cause on the port.
  port.onDisconnect.addListener(() => close((Object(port).error ?? chrome.runtime.lastError)?.message));
  hangUp = () => {
    port.disconnect();
    if (host === service) close();
  };
  return service;
}

/** `null` lets the host go. */
export async function askHost(call: HostCall | { host: null }): Promise<unknown> {
  if (call.host === null) return hangUp();
  host ??= connect();
  return Reflect.apply(host[call.host], host, call.request);
}

/** For Chromium, where the engine's document is not the background. */
export function relayToHost(): void {
  void reopenSettings();
  chrome.runtime.onMessage.addListener(
    (message: HostCall, sender, respond) =>
      "host" in message && isOwnPage(sender) && answerWith(askHost(message), respond),
  );
}

export const isOwnPage = (sender: chrome.runtime.MessageSender) =>
  sender.url?.startsWith(chrome.runtime.getURL("")) ?? false;

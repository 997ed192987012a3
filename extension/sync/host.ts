// Keeps the engine in step with the user's other devices, and with this computer's store.

import type { Aforesaid, SyncFolder, SyncStatus } from "../../js/index.ts";
import { type HostService, PIECE_BYTES } from "../../js/sync/native/protocol.ts";
import { answerWith, request } from "../engine/messages.ts";
import { askHost, HOST_NEWS, isOwnPage } from "./native.ts";

/** What the settings send to turn the link on or off. */
export interface Sharing {
  sharing: boolean;
}

/** Chromium's offscreen document has next to none of the extension's API. */
const ask: typeof askHost = "permissions" in chrome ? askHost : request;

const call = <Name extends keyof HostService>(host: Name, ...request: Parameters<HostService[Name]>) =>
  ask({ host, request }) as ReturnType<HostService[Name]>;

const hostsFolder: SyncFolder = {
  list: () => call("list"),
  remove: (name) => call("remove", name),
  async read(name) {
    const pieces = [];
    do pieces.push(fromBase64(await call("read", name, pieces.length * PIECE_BYTES)));
    while (pieces.at(-1)?.length === PIECE_BYTES);
    return new Uint8Array(await new Blob(pieces).arrayBuffer());
  },
  async write(name, bytes) {
    for (let end = PIECE_BYTES; end - PIECE_BYTES < bytes.length; end += PIECE_BYTES) {
      await call("write", name, toBase64(bytes.subarray(end - PIECE_BYTES, end)), end >= bytes.length);
    }
  },
};

// `Uint8Array.fromBase64` is newer than the oldest Chrome that the extension runs in.
const fromBase64 = (text: string) => Uint8Array.from(atob(text), (character) => character.charCodeAt(0));
const toBase64 = (bytes: Uint8Array) => btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));

/** Call once, on an engine that has just opened. Failures show in its `syncStatus`. */
export function keepInSync(engine: Aforesaid): void {
  let isSharing = false;
  const follow = () => isSharing && engine.connect(hostsFolder).catch(() => {});
  new BroadcastChannel(HOST_NEWS).addEventListener("message", follow);
  const resume = ({ local }: SyncStatus) => {
    isSharing = local !== undefined;
    follow();
  };
  engine.syncStatus().then(resume, () => {});
  engine.keepSynced();

  async function share(isWanted: boolean) {
    isSharing = false;
    await engine.connect(isWanted ? hostsFolder : null);
    isSharing = isWanted;
    if (!isWanted) await ask({ host: null });
  }
  chrome.runtime.onMessage.addListener(
    (message: Sharing, sender, respond) =>
      "sharing" in message && isOwnPage(sender) && answerWith(share(message.sharing), respond),
  );
}

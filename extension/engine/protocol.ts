// What the extension's parts say to the one engine, and over what.

import type { ChannelOptions } from "birpc";
import type {
  Aforesaid,
  Chat,
  Conversation,
  ImportOptions,
  ImportProgress,
  ImportReport,
  Memory,
} from "../../js/index.ts";
import { describeFailure, type READS, type Source, type SourcedRecall, type WRITES } from "../../ui/library.ts";

/** The engine's first word on a new port. */
export const LISTENING = "listening";

/** The broadcast channel on which the extension's own pages hear of changes. */
export const CHANGES = "changes";

/** What the toolbar icon says of a tab. */
export type IconState = "on" | "off" | "paused" | "broken";

/** What the background is told. It alone can be reached while the engine is not running. */
export type Notice =
  | { notice: "wake" }
  | { notice: "state"; state: IconState }
  | { notice: "open"; conversation: string; memory?: string; onSite: boolean }
  | { notice: "show"; page: "welcome" | "backup" }
  | { notice: "written"; isImport: boolean }
  /** Turns that a closing tab could not see committed. */
  | { notice: "unsaved"; chats: Chat[] };

/** The engine's calls that a tab gets as they are. */
export const TAB_CALLS = [
  "bindAccount",
  "search",
  "snippets",
  "sent",
  "unseen",
  "remember",
  "confirm",
  "rate",
  "propose",
  "moveChats",
] as const;

/** All that a claude.ai tab may ask: it cannot export, forget, reword a memory or change a setting. */
export interface ChatService extends Pick<Aforesaid, (typeof TAB_CALLS)[number] | "observe" | "ready"> {
  recall(...request: Parameters<Aforesaid["recall"]>): Promise<SourcedRecall>;
  /** The active and pending memories that were said in a chat. */
  memoriesOf(conversation: string): Promise<Memory[]>;
  sourceOf(conversation: string): Promise<Source>;
  originOf(conversation: string): Promise<Conversation["origin"] | undefined>;
  /** Names a Project's scope, unless it has a name. */
  nameScope(scope: string, name: string): Promise<void>;
  /** Says whether anything was undone. */
  undo(...request: Parameters<Aforesaid["undo"]>): Promise<boolean>;
  /** An excerpt or a memory. */
  dismiss(id: string): ReturnType<Aforesaid["change"]>;
  /** Makes a memory core, if the engine suggests that. */
  addAlways(id: string): Promise<Awaited<ReturnType<Aforesaid["change"]>> | undefined>;
  /** Whether the store is worth keeping, and sync keeps no other copy of it. */
  isOnlyCopy(): Promise<boolean>;
}

export interface ChatEvents {
  /** The store changed or the model came up, so a recall may now answer differently. */
  changed(): void;
}

export interface LibraryService {
  call(name: (typeof READS | typeof WRITES)[number], request: unknown[]): Promise<unknown>;
  /** Neither a callback nor a signal can cross a channel, so the ticket stands for both. */
  import(
    ticket: string,
    files: Parameters<Aforesaid["import"]>[0],
    options: Omit<ImportOptions, "onProgress" | "signal">,
  ): Promise<ImportReport>;
  cancel(ticket: string): void;
}

export interface LibraryEvents {
  progress(ticket: string, progress: ImportProgress): void;
}

/** What the background asks of the engine. */
export interface BackgroundService {
  save(chats: Chat[]): Promise<void>;
  /** The address of a fresh backup, or nothing while the store is empty. */
  prepareBackup(preferences: string): Promise<string | undefined>;
}

/** Neither kind of channel keeps an error's code. */
const serialize: ChannelOptions["serialize"] = (packet) =>
  packet.e ? { ...packet, e: describeFailure(packet.e) } : packet;

/** A caller never gives up by itself: the host ends an engine that hangs, and that closes the channel. */
const CHANNEL_OPTIONS = { serialize, timeout: -1 };

export function overPort(port: chrome.runtime.Port) {
  return {
    post: (packet) => port.postMessage(packet),
    on: (receive) => port.onMessage.addListener(receive),
    ...CHANNEL_OPTIONS,
  } satisfies ChannelOptions & typeof CHANNEL_OPTIONS;
}

/**
 * A port carries only JSON, and files must pass by reference. A broadcast channel does that, and reaches only the
 * extension's own pages, never a content script. The port gives it a name, and tells each side when the other is gone.
 */
export function overBroadcastChannel(port: chrome.runtime.Port) {
  const channel = new BroadcastChannel(port.name);
  return {
    post: (packet) => channel.postMessage(packet),
    on: (receive) => channel.addEventListener("message", (event) => receive(event.data)),
    off: () => channel.close(),
    ...CHANNEL_OPTIONS,
  } satisfies ChannelOptions & typeof CHANNEL_OPTIONS;
}

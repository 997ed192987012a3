// What the side panel, the shortcuts and the context menu may ask of a claude.ai tab.

/** A part of the page that neither its selectors nor its roles and structure lead to. */
export type Fault = "editor" | "transcript";

export interface TabState {
  /** False on incognito chats, shared chats and other pages that are never read. All else is then empty. */
  readable: boolean;
  conversation?: string;
  /** Undefined while the chat's account or Project is not known. */
  scope?: string;
  /** Where a new chat in the same Project starts. */
  newChat: string;
  /** The ids of the chats that the sidebar lists. */
  sidebar: string[];
  paused: boolean;
  fault?: Fault;
}

/** What the guided check goes by. */
export interface Progress {
  /** The block that the strip shows. */
  offered?: string;
  /** The user's last message, as the page shows it. */
  sent?: string;
  isAnswered: boolean;
  /** It went without the block that was put in. */
  wasDropped: boolean;
}

export interface TabCommands {
  state(): TabState;
  /** Puts text in the prompt box, waiting a while for one to be drawn. It never sends. Gives whether it could. */
  fill(text: string): Promise<boolean>;
  /** Fills the box with a request for a summary. The reply to it becomes pending memories. */
  summarise(): Promise<boolean>;
  /** Opens or closes the strip's search. */
  search(): void;
  /** In the shortcut mode, adds what the strip shows to this draft, or stops adding it. */
  add(): void;
  /** Pauses this chat, or lifts whatever pauses it. */
  pause(): void;
  rememberSelection(): void;
  /** Tells the user what to do in this step of the guided check. */
  guide(step: "say" | "ask"): void;
  progress(): Progress;
  /** For a bug report: what the selectors match, and no text of the page. */
  diagnostic(): string;
}

type Answer<Name extends keyof TabCommands> = Awaited<ReturnType<TabCommands[Name]>>;

/** Undefined from a tab that is not on claude.ai, has not loaded yet, or was open before the extension was. */
export function askTab<Name extends keyof TabCommands>(
  tab: number,
  command: Name,
  ...request: Parameters<TabCommands[Name]>
): Promise<Answer<Name> | undefined> {
  return chrome.tabs.sendMessage(tab, { command, request }).catch(() => undefined);
}

/** Only the extension's own pages can send these messages. */
export function serveCommands(commands: TabCommands) {
  chrome.runtime.onMessage.addListener((message: { command?: keyof TabCommands; request: [] }, _sender, respond) => {
    if (!message.command) return false;
    Promise.resolve(Reflect.apply(commands[message.command], commands, message.request)).then(respond);
    return true;
  });
}

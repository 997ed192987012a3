// Everything that we assume about claude.ai's pages. When the site changes, this is the file to mend.
// Two layouts are live: in the merged one messages carry ids, and in the older one they do not.
// Labels are translated and class names are generated, so test ids come first, and roles and structure last.

export const PATHS = {
  new: /^\/(?:new\/?)?$/,
  project: /^\/(?:cowork\/)?project\/([\w-]+)\/?$/,
  chat: /^\/chat\/([\w-]+)\/?$/,
};

export const PARAMETERS = { incognito: "incognito", project: "project" };

/** In `sessionStorage`, on older accounts alone; its value holds the id of the tab's incognito chat. */
export const INCOGNITO_CHAT_KEY = "incognito_temporary_conversation_uuid";

export const ORGANISATION_COOKIE = /(?:^|; )lastActiveOrg=([^;]+)/;

export const CHAT_TITLE = /^(.+) - Claude$/;

/** The first of these has an address that changes with each version of the site. */
export const SITE_SCRIPT = "script[src]";

/** On the root element: "dark" or "light". */
export const THEME_ATTRIBUTE = "data-mode";

/** Tried in order. The sidebar and messages also link to projects, so a link counts only in here. */
export const HEADERS = ['[data-testid="chat-header"]', "main header", "header"];
/** In the header, on merged accounts, whose tab may be called only "Claude". */
export const HEADER_TITLE = '[data-testid="session-title-split"] h2 button';
export const PROJECT_LINK = 'a[href*="/project/"]';

export const CHAT_LINK = 'a[href*="/chat/"]';
export const SIDEBAR = 'nav, aside, [role="navigation"]';
/** Of a Project's page, this lists its chats. */
export const MAIN = 'main, [role="main"]';

export const DIALOG = 'dialog[open], [role="dialog"]';
export const SHARE_BUTTON = '[data-testid*="share" i]';
/** In the name of the button or of its dialog. */
export const SHARE_WORD = /\bshare\b|分享|共享|共用/i;

/** Above the rows: the chat that they are of, which lags behind the address. */
export const CHAT_ATTRIBUTE = "data-conv-id";
export const CHAT_ID = /^[\da-f-]{36}$/;

export const ROW = '[data-testid="transcript-row"], [data-rs-index], [data-test-render-count]';
/** On or above a message. They number the loaded rows, and change when older ones load. */
export const POSITION_ATTRIBUTES = ["data-index", "data-rs-index", "aria-posinset"];

export const USER_MESSAGE = '[data-testid="user-message"], .font-user-message';
export const REPLY =
  '[data-testid="assistant-message"], [data-is-streaming], .font-claude-response, .font-claude-message';
/** Where those match nothing. It opens with a hidden heading: who spoke, in any language, a colon, and the first words. */
export const ARTICLE = '[role="article"], article';
export const SPEAKER = { heading: "h1, h2, h3, h4, h5, h6", parts: /^([^:：]{1,40})[:：](.*)/s, claude: /Claude/ };
/** A message may have nothing else. */
export const ATTACHMENT = '[data-cds="MessageAttachments"], [data-testid="file-thumbnail"]';
export const REPLY_TEXT = '[data-cds="Prose"], .standard-markdown, .progressive-markdown';

/** On or above a message: its id in an export. */
export const ID_ATTRIBUTE = "data-turn-key";
/** A first reply is keyed after the message that it answers, which is not its id. */
export const BORROWED_ID = /-hub-reply$/;
export const TIME = "time[datetime]";

export const STREAMING_FLAG = "[data-is-streaming], [data-perf-row-streaming]";
export const STREAMING = '[data-is-streaming="true"], [data-perf-row-streaming="true"]';
/** A reply's frame has no streaming flag until its first word, but by then Stop has replaced Send. */
export const ANSWERING = `${STREAMING}, [data-testid="chat-input-stop"], button[aria-label="Stop response" i]`;

/** Inside a message, but not what was said. */
export const NOT_TEXT = [
  ".sr-only",
  "[data-find-omitted]",
  '[data-cds="TurnStatus"]',
  '[data-cds="MessageActions"]',
  '[data-testid="message-actions"]',
  "span[data-not-prose]",
  ".artifact-block-cell",
  '[role="status"], [role="toolbar"]',
  "button, time, textarea, svg, style, script",
].join(", ");
export const CODE_LANGUAGE = /\blanguage-(\S+)/;
export const FORMULA = { any: ".katex", displayed: ".katex-display", source: "annotation" };

/** Tried in order, outside the transcript's rows. */
export const EDITORS = ['[data-testid="chat-input"]', ".ProseMirror", '[role="textbox"]'].map(
  (selector) => `${selector}[contenteditable="true"]`,
);
/** It cannot be written in while the user dictates. */
export const RESTING_EDITOR = '[data-testid="chat-input"][contenteditable="false"]';
/** Tried in order: the box around the editor, above which the strip sits. Failing these, the nearest with a button. */
export const COMPOSERS = ['[data-cds="ChatComposer"]', "fieldset"];
/** Failing this, the last button in that box. */
export const SEND_BUTTON = 'button[data-testid="chat-input-send"], button[aria-label="Send message" i]';

/** Attributes whose change alone means something. */
export const WATCHED_ATTRIBUTES = [
  THEME_ATTRIBUTE,
  ID_ATTRIBUTE,
  CHAT_ATTRIBUTE,
  "data-is-streaming",
  "data-perf-row-streaming",
  "data-testid",
  "contenteditable",
  "href",
  "open",
];

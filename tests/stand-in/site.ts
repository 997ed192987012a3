// A stand-in for claude.ai, served as https://claude.ai by request interception. This half is its server: it keeps the
// chats, records what each message said on arrival, and lets a test hold the page at awkward moments.
// It follows public descriptions of the site, so passing here shows agreement with those and not with the live site.

import { randomUUID } from "node:crypto";
import { fileURLToPath } from "node:url";
import type { BrowserContext, Route } from "@playwright/test";
import { buildSync } from "esbuild";

export const ORIGIN = "https://claude.ai";

export interface Message {
  id: string;
  role: "user" | "assistant";
  text: string;
  at?: string;
}

export interface Chat {
  id: string;
  title: string;
  project?: string;
  messages: Message[];
}

export interface Options {
  /** The merged layout has message ids, and times on the user's messages. The older one has neither. */
  layout: "merged" | "older";
  /** What a redesign has left: every test id, only ARIA roles and hidden headings, or nothing to go by. */
  markup: "usual" | "roles" | "bare";
  /** The language of labels and hidden headings. */
  labels: "en" | "de";
  /** How many rows stay mounted, besides the last two. */
  mountedRows: number;
  /** How many messages load at a time. Older ones are put in front, and every row is numbered anew. */
  loadedRows: number;
  /** In how many pieces a reply streams. */
  replyPieces: number;
  /** Whether the editor's element leads to its Tiptap instance, as it does by default. */
  exposeEditor: boolean;
  /** Line breaks within a paragraph become spaces, as they do on the site in Firefox. */
  flattensBreaks: boolean;
  /** The editor is thrown away and made anew after each send. */
  remountsEditor: boolean;
  /** A send takes the page's own copy of the draft, which lags behind the editor. */
  copiesDraftLate: boolean;
  /** A message that is sent during a reply waits in a row below it. */
  queuesMessages: boolean;
  /** The tab is called after the chat, and not only "Claude". */
  namesTab: boolean;
  /** A longer paste becomes an attachment. */
  longestPaste: number;
}

/** The page waits at each of these for as long as a test holds it. */
export type Moment = "chat-loads" | "header-loads" | "project-loads" | "reply-starts" | "reply-ends";

const assets = buildSync({
  entryPoints: [fileURLToPath(new URL("page/app.tsx", import.meta.url))],
  outdir: "/",
  bundle: true,
  write: false,
  jsx: "automatic",
  jsxImportSource: "preact",
}).outputFiles;

const pageOf = (
  version: number,
) => `<!doctype html><html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<title>Claude</title><link rel="icon" href="data:,"><link rel="stylesheet" href="/app.css">
<script type="module" src="/app.js?v=${version}"></script><body><div id="root"></div></body></html>`;

export class Site {
  readonly options: Options = {
    layout: "merged",
    markup: "usual",
    labels: "en",
    mountedRows: 5000,
    loadedRows: 5000,
    replyPieces: 2,
    exposeEditor: true,
    flattensBreaks: false,
    remountsEditor: false,
    copiesDraftLate: false,
    queuesMessages: false,
    namesTab: true,
    longestPaste: 20_000,
  };
  readonly chats = new Map<string, Chat>();
  /** The text of every message sent, in order. */
  readonly received: string[] = [];
  organisation: string | undefined = randomUUID();
  /** Each version has another address for its script. */
  version = 1;
  nextTitle = "Untitled";
  nextReply = "Understood.";
  refusesMessages = false;
  readonly #held = new Map<Moment, Promise<void>>();

  /** Adds an old chat. Its texts alternate between the user and Claude. */
  addChat(title: string, texts: string[], { project, at }: { project?: string; at?: string } = {}) {
    const messages = texts.map((text, index): Message => {
      const said = at && new Date(Date.parse(at) + index * 60_000).toISOString();
      return { id: randomUUID(), role: index % 2 ? "assistant" : "user", text, at: said };
    });
    const chat = { id: randomUUID(), title, project, messages };
    this.chats.set(chat.id, chat);
    return chat;
  }

  /** Returns the function that lets the page go on. */
  hold(moment: Moment) {
    let release = () => {};
    this.#held.set(moment, new Promise((resolve) => (release = resolve)));
    return release;
  }

  /** The chats as Claude's data export has them. */
  export() {
    const conversations = [...this.chats.values()].map(({ id, title, messages }) => ({
      uuid: id,
      name: title,
      created_at: messages[0]?.at,
      updated_at: messages.at(-1)?.at,
      chat_messages: messages.map(({ id, role, text, at }, index) => ({
        uuid: id,
        parent_message_uuid: messages[index - 1]?.id ?? "00000000-0000-4000-8000-000000000000",
        sender: role === "user" ? "human" : "assistant",
        text,
        content: [{ type: "text", text }],
        created_at: at,
      })),
    }));
    return JSON.stringify(conversations);
  }

  async serve(context: BrowserContext) {
    await context.route(`${ORIGIN}/**`, (route) => this.#answer(route));
  }

  async #answer(route: Route) {
    const { pathname } = new URL(route.request().url());
    const [, area, action, argument] = pathname.split("/");
    if (area === "api") return route.fulfill({ json: (await this.#call(action, argument, route)) ?? null });
    const asset = assets.find(({ path }) => path.endsWith(area) && area.startsWith("app."));
    if (asset)
      return route.fulfill({ body: asset.text, contentType: area === "app.js" ? "text/javascript" : "text/css" });
    const headers = { "content-security-policy": "default-src 'self'; img-src data:" };
    return route.fulfill({ body: pageOf(this.version), contentType: "text/html", headers });
  }

  async #call(action: string, argument: string, route: Route) {
    const listed = () => [...this.chats.values()].map(({ id, title, project }) => ({ id, title, project }));
    if (action === "start") return { ...this.options, organisation: this.organisation, chats: listed() };
    if (action === "project") return listed().filter(({ project }) => project === argument);
    if (action === "chat") return this.chats.get(argument);
    if (action === "reach") return this.#held.get(argument as Moment);
    if (this.refusesMessages) return undefined;

    // The page posts the chat as it is to be, short of the reply.
    const chat: Chat = await route.request().postDataJSON();
    if (action === "send") this.received.push(chat.messages.at(-1).text);
    chat.title = this.chats.get(chat.id)?.title ?? this.nextTitle;
    chat.messages.push({ id: randomUUID(), role: "assistant", text: this.nextReply, at: new Date().toISOString() });
    this.chats.set(chat.id, chat);
    return chat;
  }
}

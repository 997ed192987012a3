import { note, preferences } from "../preferences.ts";
import { CHAT_TITLE, HEADER_TITLE, HEADERS, INCOGNITO_CHAT_KEY, PARAMETERS, PATHS, PROJECT_LINK } from "./selectors.ts";

/** A Project's id, or null for none. Where it is not known, which is not the same, it is undefined. */
export type Project = string | null;

/** A chat, or a prompt box that will start one. */
export type Route = { conversation: string; project?: undefined } | { conversation?: undefined; project: Project };

/** An allow-list: incognito chats, shared chats and every other page have no route, and are never read. */
export function currentRoute(): Route | undefined {
  const { pathname, searchParams } = new URL(location.href);
  if (searchParams.has(PARAMETERS.incognito)) return undefined;
  if (PATHS.new.test(pathname)) return { project: searchParams.get(PARAMETERS.project) || null };
  const project = PATHS.project.exec(pathname)?.[1];
  if (project) return { project };
  const conversation = PATHS.chat.exec(pathname)?.[1];
  if (!conversation || sessionStorage.getItem(INCOGNITO_CHAT_KEY)?.includes(conversation)) return undefined;
  return preferences.peek()?.incognito.includes(conversation) ? undefined : { conversation };
}

/** On merged accounts the parameter is all that marks an incognito chat, and a link or a reload may lose it. */
export function noteIncognito() {
  const conversation = PATHS.chat.exec(location.pathname)?.[1];
  if (conversation && new URLSearchParams(location.search).has(PARAMETERS.incognito)) note("incognito", conversation);
}

export function sameRoute(one: Route | undefined, other: Route | undefined) {
  return one?.conversation === other?.conversation && one?.project === other?.project;
}

export function newChatIn(project: Project | undefined) {
  return `${location.origin}/${project ? `project/${project}` : "new"}`;
}

function findHeader() {
  return HEADERS.map((selector) => document.querySelector(selector)).find(Boolean);
}

export function chatTitle() {
  return (
    CHAT_TITLE.exec(document.title)?.[1] ?? (findHeader()?.querySelector(HEADER_TITLE)?.textContent.trim() || undefined)
  );
}

/** Without the slash that parts it from the chat's title. */
export function projectName() {
  return findHeader()
    ?.querySelector(PROJECT_LINK)
    ?.textContent.replace(/\/\s*$/, "")
    .trim();
}

/** The Project that the chat's header names. A header that is absent, or has only its buttons so far, says nothing. */
export function projectInHeader(): Project | undefined {
  const header = findHeader();
  if (!header) return undefined;
  const link = header.querySelector<HTMLAnchorElement>(PROJECT_LINK);
  if (link) return PATHS.project.exec(link.pathname)?.[1];
  const [text, title] = [header.textContent, chatTitle()];
  const buttons = [...header.querySelectorAll("button")].map((button) => button.textContent);
  const besides = buttons.reduce((rest, button) => rest.replace(button, ""), text);
  return besides.trim() || (title && text.includes(title)) ? null : undefined;
}

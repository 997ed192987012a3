import { HEADERS, INCOGNITO_CHAT_KEY, PARAMETERS, PATHS, PROJECT_LINK } from "./selectors.ts";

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
  return { conversation };
}

export function sameRoute(one: Route | undefined, other: Route | undefined) {
  return one?.conversation === other?.conversation && one?.project === other?.project;
}

/** The Project that the chat's header names. A header that is absent or still blank says nothing. */
export function projectInHeader(): Project | undefined {
  const header = HEADERS.map((selector) => document.querySelector(selector)).find(Boolean);
  const link = header?.querySelector<HTMLAnchorElement>(PROJECT_LINK);
  if (link) return PATHS.project.exec(link.pathname)?.[1];
  return header?.textContent.trim() ? null : undefined;
}

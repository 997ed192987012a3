// The address changes before the page does, and for that moment the last chat's messages stand under the next one,
// which may be in another Project.

import type { Route } from "./route.ts";

/**
 * Where each element first showed its content. On a page that we do not read, both are undefined. If the element
 * outlasts that page, `content` is the text that it was left with.
 */
const firstSeen = new WeakMap<Element, { route: Route | undefined; content: string | undefined }>();

/** Call it for each message that is new or has changed, on every page. */
export function noteProvenance(message: Element, route: Route | undefined, read: () => string) {
  const [seen, content] = [firstSeen.get(message), route && read()];
  // The page may reuse an element for another message. A new id is no proof that an unread one has gone, since the
  // page changes it after a send.
  const isReused = () => seen?.content !== undefined && seen.content !== (seen.route ? content : message.textContent);
  if (!seen || !route || isReused()) firstSeen.set(message, { route, content });
}

/** Call it for every message of a page that we read. */
export function noteLeftOver(message: Element) {
  const seen = firstSeen.get(message);
  if (seen && !seen.route) seen.content ??= message.textContent;
}

export function belongsTo(message: Element, route: Route) {
  const seen = firstSeen.get(message);
  // The page draws a chat's first message before the chat has an address.
  if (seen?.route && !seen.route.conversation) seen.route = route;
  return seen?.route !== undefined && seen.route.conversation === route.conversation;
}

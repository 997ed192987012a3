// The address changes before the page does, and for that moment the last chat's messages stand under the next one,
// which may be in another Project.

import type { Route } from "./route.ts";

/** Where each element first showed its content. On a page that we do not read, both are undefined. */
const firstSeen = new WeakMap<Element, { route: Route | undefined; content: string | undefined }>();

/** Call it for each message that is new or has changed, on every page. */
export function noteProvenance(message: Element, route: Route | undefined, read: () => string) {
  const [seen, content] = [firstSeen.get(message), route && read()];
  // The page may reuse an element for another message.
  if (!seen || (seen.route && seen.content !== content)) firstSeen.set(message, { route, content });
}

export function belongsTo(message: Element, route: Route) {
  const seen = firstSeen.get(message);
  // The page draws a chat's first message before the chat has an address.
  if (seen?.route && !seen.route.conversation) seen.route = route;
  return seen?.route !== undefined && seen.route.conversation === route.conversation;
}

// The address changes before the messages do. Without this, one chat's words would be filed under the next one,
// which may be in another Project.

import type { Route } from "./route.ts";
import { ID_ATTRIBUTE, USER_MESSAGE } from "./selectors.ts";

/** Where each of the user's messages first showed its content. On a page that we do not read, both are undefined. */
const firstSeen = new WeakMap<Element, { route: Route | undefined; content: string | undefined }>();

/** Whether there are messages on the page, and none is left over from another. Call it on every change, on every page. */
export function showsOwnMessages(route: Route | undefined): boolean {
  const own = [...document.querySelectorAll(USER_MESSAGE)].map((message) => {
    const content = route && contentOf(message);
    const seen = firstSeen.get(message);
    // The page may reuse an element for another message, and it draws a chat's first before the chat has an address.
    const isNew = !seen || (seen.route && (seen.content !== content || !seen.route.conversation));
    if (isNew) firstSeen.set(message, { route, content });
    return isNew || seen.route?.conversation === route?.conversation;
  });
  return own.length > 0 && own.every(Boolean);
}

function contentOf(message: Element) {
  return `${message.closest(`[${ID_ATTRIBUTE}]`)?.getAttribute(ID_ATTRIBUTE)} ${message.textContent}`;
}

// Folds the block in a sent message to one line. The page's nodes stay as they are, and only gain attributes.

import { assets, say } from "./assets.ts";
import { BLOCK_END, BLOCK_START } from "./block.ts";

/** On the block's first element, the line to show. On the rest of it, empty. */
const FOLD = "data-aforesaid";
const ADDED = [FOLD, "role", "tabindex", "aria-expanded"];
const HEAD = `[${FOLD}][aria-expanded]`;

const style = document.createElement("style");

/** Call it whenever a message changes, since the page may have put other text into the same elements. */
export function fold(message: Element, text: string) {
  for (const part of message.querySelectorAll(`[${FOLD}]`)) for (const name of ADDED) part.removeAttribute(name);
  if (text.search(BLOCK_START) !== 0) return;
  const opens = (element: Element) => element.textContent.trimStart().search(BLOCK_START) === 0;
  const head = [...message.querySelectorAll("p")].find(opens);
  const siblings = [...(head?.parentElement?.children ?? [])];
  const parts = siblings.slice(head && siblings.indexOf(head));
  const last = parts.findIndex((part) => BLOCK_END.test(part.textContent));
  // The user's own words are never hidden, so a block that shares its element with them stays open.
  if (!head || !parts[last]?.textContent.split(BLOCK_END).at(1)?.match(/^\s*$/)) return;

  const lines = text.slice(0, text.search(BLOCK_END)).match(/^- /gm) ?? [];
  for (const part of parts.slice(0, last + 1)) part.setAttribute(FOLD, "");
  head.setAttribute(FOLD, say("folded", lines.length));
  Object.assign(head, { role: "button", tabIndex: 0, ariaExpanded: "false" });
  if (style.isConnected) return;
  style.textContent = assets.value?.styles.fold ?? "";
  document.head.append(style);
}

export function toggleFold(event: Event) {
  const head = event.target instanceof Element && event.target.closest(HEAD);
  const isKey = event instanceof KeyboardEvent;
  if (!head || (isKey && !["Enter", " "].includes(event.key))) return;
  // A drag across an open block selects its text.
  if (!isKey && head.ariaExpanded === "true" && !getSelection()?.isCollapsed) return;
  head.ariaExpanded = String(head.ariaExpanded === "false");
  event.preventDefault();
  event.stopImmediatePropagation();
}

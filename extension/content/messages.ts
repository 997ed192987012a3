// Finds the messages that the page has mounted and reads each, once for every change to it.

import { fold } from "./fold.ts";
import { lettersOf, markdownOf } from "./markdown.ts";
import { noteLeftOver, noteProvenance } from "./provenance.ts";
import type { Route } from "./route.ts";
import {
  ARTICLE,
  ATTACHMENT,
  CHAT_ATTRIBUTE,
  CHAT_ID,
  ID_ATTRIBUTE,
  NOT_TEXT,
  REPLY,
  REPLY_TEXT,
  ROW,
  SPEAKER,
  USER_MESSAGE,
} from "./selectors.ts";

export type Role = "user" | "assistant";

interface Content {
  role: Role | undefined;
  text: string;
}

const NAMED = `${USER_MESSAGE}, ${REPLY}`;
const PART_OF_CHAT = `${NAMED}, ${ROW}, ${ARTICLE}`;

/** The messages that have not changed since they were found, and what they say once that has been read. */
const unchanged = new WeakMap<Element, Content | undefined>();

/** Forgets what a change has made stale, and gives whether it concerns the transcript. */
export function noteChange({ target, attributeName, addedNodes, removedNodes }: MutationRecord) {
  const element = target instanceof Element ? target : target.parentElement;
  for (let above = element; above; above = above.parentElement) unchanged.delete(above);
  // An id stands on or above its message.
  if (element?.hasAttribute(ID_ATTRIBUTE)) for (const inner of element.querySelectorAll(NAMED)) unchanged.delete(inner);
  const holdsPart = (node: Node) =>
    node instanceof Element && (node.matches(PART_OF_CHAT) || node.querySelector(PART_OF_CHAT));
  return (
    Boolean(element?.closest(PART_OF_CHAT)) ||
    attributeName === CHAT_ATTRIBUTE ||
    [...addedNodes, ...removedNodes].some(holdsPart)
  );
}

export function findMessages(route: Route | undefined) {
  const messages: Element[] = [];
  for (const element of document.querySelectorAll(`${NAMED}, ${ARTICLE}`)) {
    const around = messages.at(-1);
    if (!around?.contains(element)) messages.push(element);
    // An article counts only where nothing in it is named, so each kind of message falls back by itself.
    else if (!around.matches(NAMED) && element.matches(NAMED)) messages.splice(-1, 1, element);
  }
  for (const message of messages.filter((message) => !unchanged.has(message))) {
    const conversation = route?.conversation && namedChat(message);
    noteProvenance(
      message,
      conversation ? { conversation } : route,
      () => `${inherited(message, ID_ATTRIBUTE)} ${message.textContent}`,
    );
    unchanged.set(message, undefined);
  }
  if (route) messages.forEach(noteLeftOver);
  return messages;
}

/** The chat that the page says this message is of, if it says. */
export function namedChat(message: Element) {
  return CHAT_ID.exec(inherited(message, CHAT_ATTRIBUTE) ?? "")?.[0];
}

export function isRead(message: Element) {
  return unchanged.get(message) !== undefined;
}

export function contentOf(message: Element) {
  const content = unchanged.get(message) ?? (message.matches(NAMED) ? readNamed(message) : readArticle(message));
  if (!isRead(message) && content.role === "user") fold(message, content.text);
  unchanged.set(message, content);
  return content;
}

function readNamed(message: Element): Content {
  const role = message.matches(USER_MESSAGE) ? "user" : "assistant";
  const prose = role === "user" ? [] : [...message.querySelectorAll(REPLY_TEXT)];
  const outermost = prose.filter((part) => !part.parentElement?.closest(REPLY_TEXT) && !part.closest(NOT_TEXT));
  const parts = prose.length > 0 ? outermost : [message];
  return { role, text: parts.map(markdownOf).join("\n\n").trim() };
}

/** Claude's words must never pass for the user's, so an article whose heading is in any doubt has no role. */
function readArticle(article: Element): Content {
  const copy = article.cloneNode(true) as Element;
  const heading = copy.querySelector(SPEAKER.heading);
  heading?.remove();
  const [, speaker = "", opening = ""] = SPEAKER.parts.exec(heading?.textContent ?? "") ?? [];
  const text = markdownOf(copy);
  const start = lettersOf(opening).slice(0, 40);
  const isRepeated = start !== "" && lettersOf(text.slice(0, 400)).startsWith(start);
  if (SPEAKER.claude.test(speaker)) return { role: "assistant", text };
  if (isRepeated) return { role: "user", text };
  return { role: article.querySelector(ATTACHMENT) ? "user" : undefined, text: "" };
}

export function inherited(element: Element, attribute: string) {
  return element.closest(`[${attribute}]`)?.getAttribute(attribute);
}

// Reads the messages that the page has mounted, which may be a few scattered rows of a long chat.

import { markdownOf } from "./markdown.ts";
import {
  ANSWERING,
  BORROWED_ID,
  ID_ATTRIBUTE,
  NOT_TEXT,
  POSITION_ATTRIBUTES,
  REPLY,
  REPLY_TEXT,
  ROW,
  TIME,
  USER_MESSAGE,
} from "./selectors.ts";

const MESSAGE = `${USER_MESSAGE}, ${REPLY}`;

export interface Shown {
  role: "user" | "assistant";
  text: string;
  /** Among the loaded rows. It changes when older ones load, so it is no id. */
  position: number;
  id: string | undefined;
  time: string | undefined;
}

export interface Transcript {
  /** Finished turns, as runs of messages that follow one another in the chat. */
  runs: Shown[][];
  /** Claude is at work on a reply. */
  answering: boolean;
}

export function readTranscript(): Transcript {
  const answering = document.querySelector(ANSWERING) !== null;
  const elements = outermost(document, MESSAGE);
  // The last rows always stay mounted, so an unfinished turn is the last one here.
  const lastTurn = elements.findLastIndex((element) => element.matches(USER_MESSAGE));
  const reply = elements.slice(lastTurn + 1).at(-1);
  const finished = !answering && reply && textOf(reply) ? elements : elements.slice(0, Math.max(lastTurn, 0));

  const runs: Shown[][] = [];
  for (const message of finished.map(read).filter(({ text }) => text)) {
    const run = runs.at(-1);
    if (run?.at(-1)?.position === message.position - 1) run.push(message);
    else runs.push([message]);
  }
  return { runs, answering };
}

function read(element: Element, ordinal: number): Shown {
  const id = inherited(element, ID_ATTRIBUTE);
  const times = [...(element.closest(ROW)?.querySelectorAll<HTMLTimeElement>(TIME) ?? [])];
  return {
    role: element.matches(USER_MESSAGE) ? "user" : "assistant",
    text: textOf(element),
    position: Number(POSITION_ATTRIBUTES.map((name) => inherited(element, name)).find(Boolean) ?? ordinal),
    id: id && !BORROWED_ID.test(id) ? id : undefined,
    time: times.find((time) => !time.closest(`${USER_MESSAGE}, ${REPLY_TEXT}`))?.dateTime,
  };
}

function inherited(element: Element, attribute: string) {
  return element.closest(`[${attribute}]`)?.getAttribute(attribute);
}

function outermost(root: ParentNode, selector: string) {
  return [...root.querySelectorAll(selector)].filter((element) => !element.parentElement?.closest(selector));
}

/** The page changes many times a second while a reply streams, and the rest of the chat does not. */
const converted = new WeakMap<Element, { content: string; text: string }>();

function textOf(message: Element) {
  const content = message.textContent;
  const known = converted.get(message);
  if (known?.content === content) return known.text;
  const parts = message.matches(USER_MESSAGE) || !message.querySelector(REPLY_TEXT) ? [message] : proseOf(message);
  const text = parts.map(markdownOf).join("\n\n").trim();
  converted.set(message, { content, text });
  return text;
}

function proseOf(reply: Element) {
  return outermost(reply, REPLY_TEXT).filter((part) => !part.closest(NOT_TEXT));
}

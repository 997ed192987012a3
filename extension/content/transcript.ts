// The chat as the page shows it just now, which may be a few scattered rows of a long one.

import { contentOf, inherited, isRead, namedChat, type Role } from "./messages.ts";
import { belongsTo } from "./provenance.ts";
import type { Route } from "./route.ts";
import {
  ARTICLE,
  BORROWED_ID,
  ID_ATTRIBUTE,
  POSITION_ATTRIBUTES,
  REPLY_TEXT,
  ROW,
  STREAMING,
  STREAMING_FLAG,
  TIME,
  USER_MESSAGE,
} from "./selectors.ts";

/** A long chat is read in slices of this length, so that the page never stutters. */
const SLICE_MILLIS = 8;
/** On a page with no streaming flag, a reply has ended when it has not grown for this long. */
const STILL_MILLIS = 3000;

export interface PageMessage {
  role: Role;
  text: string;
  /** Among the loaded rows. It changes when older ones load, so it is no id. */
  position: number;
  id: string | undefined;
  time: string | undefined;
}

export interface Transcript {
  /** Those with text. An unfinished turn is at the end, since the last rows always stay mounted. */
  rows: PageMessage[];
  /** Where in `rows` the last turn starts. */
  lastTurn: number;
  /** Claude is at work on a reply. */
  answering: boolean;
  /** That, or the last message has no reply. */
  open: boolean;
}

/**
 * Undefined when the page shows no chat, or some of another. `isFlagged` is whether it says that Claude is answering,
 * and `lookAgain` asks for another call after a while.
 */
export function readTranscript(
  mounted: Element[],
  route: Route,
  isFlagged: boolean,
  lookAgain: (millis: number) => void,
): Transcript | undefined {
  // What stands below a reply that is streaming is queued, and has not been sent yet.
  const streaming = isFlagged ? mounted.findIndex(isStreaming) : -1;
  const messages = streaming < 0 ? mounted : mounted.slice(0, streaming + 1);
  const named = route.conversation && messages[0] && namedChat(messages[0]);
  if (named && named !== route.conversation) return undefined;
  const until = performance.now() + SLICE_MILLIS;
  // The newest first, since those are in view and may need folding.
  for (const message of messages.toReversed().filter((message) => !isRead(message))) {
    contentOf(message);
    if (performance.now() > until) return void lookAgain(0);
  }
  const asked = messages.filter((message) => contentOf(message).role === "user");
  if (asked.length === 0 || !asked.map((message) => belongsTo(message, route)).every(Boolean)) return undefined;

  const rows = messages.flatMap(describe);
  const lastTurn = rows.findLastIndex(({ role }) => role === "user");
  const answering = isFlagged || isGrowing(rows.at(-1), route, lookAgain);
  const open = answering || rows.at(-1)?.role !== "assistant";
  return { rows, lastTurn: Math.max(lastTurn, 0), answering, open };
}

function isStreaming(message: Element) {
  return !message.matches(USER_MESSAGE) && message.closest(STREAMING) !== null;
}

function describe(message: Element, ordinal: number): PageMessage[] {
  const { role, text } = contentOf(message);
  if (!role || !text) return [];
  const id = inherited(message, ID_ATTRIBUTE);
  const times = (message.closest(ROW) ?? message.closest(ARTICLE))?.querySelectorAll<HTMLTimeElement>(TIME);
  let position: string | null | undefined;
  for (const name of POSITION_ATTRIBUTES) position ??= inherited(message, name);
  return [
    {
      role,
      text,
      position: Number(position ?? ordinal),
      id: id && !BORROWED_ID.test(id) ? id : undefined,
      time: [...(times ?? [])].find((time) => !time.closest(`${USER_MESSAGE}, ${REPLY_TEXT}`))?.dateTime,
    },
  ];
}

let latest: { route: Route; row: PageMessage | undefined; grewAt: number } | undefined;

function isGrowing(row: PageMessage | undefined, route: Route, lookAgain: (millis: number) => void) {
  if (latest?.route.conversation !== route.conversation) latest = undefined;
  const before = latest?.row;
  const grew = before && row?.role === "assistant" && row.text !== before.text;
  const follows = grew && (before.role === "user" || row.text.startsWith(before.text.slice(0, 8)));
  latest = { route, row, grewAt: follows ? performance.now() : (latest?.grewAt ?? -Infinity) };
  const left = latest.grewAt + STILL_MILLIS - performance.now();
  if (left <= 0 || document.querySelector(STREAMING_FLAG)) return false;
  lookAgain(left);
  return true;
}

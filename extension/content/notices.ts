// Passing words in the strip, such as "Remembered", and what can be done about them.

import { signal } from "@preact/signals-core";

export const STRIP = "aforesaid-strip";
const SHOWN_MILLIS = 12_000;
const MOST_SHOWN = 3;

export interface Action {
  name: string;
  run(): unknown;
}

export interface Notice {
  text: string;
  /** The user's own words, after the text. */
  said?: string;
  actions?: Action[];
  /** It does not leave by itself. */
  stays?: boolean;
}

export const notices = signal<Notice[]>([]);

export function notify(notice: Notice) {
  const others = notices.peek().filter(({ text, said }) => text !== notice.text || said !== notice.said);
  notices.value = [...others, notice].slice(-MOST_SHOWN);
  // Nothing may vanish from under the pointer or the focus.
  const expire = () =>
    document.querySelector(`${STRIP}:is(:hover, :focus-within)`) ? setTimeout(expire, SHOWN_MILLIS) : dismiss(notice);
  if (!notice.stays) setTimeout(expire, SHOWN_MILLIS);
}

export function dismiss(notice: Notice) {
  notices.value = notices.peek().filter((other) => other !== notice);
}

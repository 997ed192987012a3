// How the content script asks the script in the page's world to edit the draft. Only strings cross between worlds.

/** React takes in an update at once only during events that it deems discrete, so a name of our own would not do. */
export const EDIT_EVENT = "change";

/** Opens the event's detail. The edit's name, a line break and its text follow. */
export const EDIT_MARK = "aforesaid:";

/** Lines in front of the draft, the same lines out again, text at the caret, or new leading lines for old ones. */
export type Edit = "prepend" | "takeBack" | "insert" | "swap";

// How the content script asks the script in the page's world to edit the draft. Only strings cross between worlds.

/** React takes in an update at once only during events that it deems discrete, so a name of our own would not do. */
export const EDIT_EVENT = "change";

/** The event's detail: this, followed by the lines to put in front of the draft. */
export const INSERT = "aforesaid:insert:";
export const TAKE_BACK = "aforesaid:take-back";

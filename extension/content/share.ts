// A shared chat shows its blocks unfolded to anyone with the link, so the Share dialog gets a reminder.

import { say } from "./assets.ts";
import { ask } from "./engine.ts";
import { DIALOG, SHARE_BUTTON, SHARE_WORD, SPEAKER } from "./selectors.ts";
import type { Visit } from "./visit.ts";

const seen = new WeakSet<Element>();
let shareWasClicked = false;

/** The dialog's words are translated, so it is also known by the button that opened it. */
export function noteClick({ target }: Event) {
  shareWasClicked = target instanceof Element && target.closest("button")?.closest(SHARE_BUTTON) != null;
}

export async function remindIfSharing({ route: { conversation }, holdsMemories }: Visit) {
  const dialog = conversation && [...document.querySelectorAll(DIALOG)].find((open) => !seen.has(open));
  const name = dialog && (dialog.ariaLabel ?? dialog.querySelector(SPEAKER.heading)?.textContent);
  if (!dialog || !(shareWasClicked || SHARE_WORD.test(name ?? ""))) return;
  seen.add(dialog);
  shareWasClicked = false;
  // The messages with a block may not be mounted.
  if (!holdsMemories && !(await ask("sent", conversation))) return;
  const reminder = document.createElement("p");
  reminder.role = "alert";
  reminder.textContent = say("sharing");
  reminder.style.cssText = "margin:12px 0 0;padding:8px 12px;border-radius:8px;background:#d9a40033;font-size:14px";
  dialog.append(reminder);
}

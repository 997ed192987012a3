// Putting text into the prompt box on the user's behalf. None of it sends.

import { say } from "./assets.ts";
import { draft, insert, promptBox } from "./composer.ts";
import { notify } from "./notices.ts";

/** A tab that has just opened has no prompt box yet. */
const WAITS = { count: 100, millis: 100 };

/** On lines of its own. Gives whether there was a prompt box to fill. */
export async function fill(text: string) {
  for (let waited = 0; !promptBox.value && waited < WAITS.count; waited++) {
    await new Promise((resolve) => setTimeout(resolve, WAITS.millis));
  }
  if (promptBox.value) insert(promptBox.value, draft.value ? `\n\n${text}` : text);
  return promptBox.value !== undefined;
}

export async function copy(text: string) {
  const copied = navigator.clipboard.writeText(text);
  notify({ text: await copied.then(() => say("copied")).catch(() => say("notCopied")) });
}

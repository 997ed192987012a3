import { signal } from "@preact/signals-core";
import { say } from "./assets.ts";
import { notify } from "./notices.ts";
import { remember } from "./remembering.ts";
import { ARTICLE, REPLY, ROW, USER_MESSAGE } from "./selectors.ts";
import { visit } from "./visit.ts";

/** The user has selected text in a message. */
export const hasSelection = signal(false);

const selectedText = () => getSelection()?.toString().trim() ?? "";

export function noteSelection() {
  const node = getSelection()?.anchorNode;
  const element = node instanceof Element ? node : node?.parentElement;
  const isInChat = element?.closest(`${USER_MESSAGE}, ${REPLY}, ${ROW}, ${ARTICLE}`);
  hasSelection.value = Boolean(visit.value && isInChat && selectedText());
}

/** Works in a paused chat too, since the user asks for it. */
export function rememberSelection() {
  const [text, scope] = [visit.value && selectedText(), visit.value?.scope.value];
  if (!text) return;
  if (!scope) return notify({ text: say("held") });
  getSelection()?.removeAllRanges();
  remember(text, scope);
}

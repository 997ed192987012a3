// The prompt box: finding it, reading it, and putting the block in front of a message as it leaves.

import { EDIT_EVENT, INSERT, TAKE_BACK } from "./editor-events.ts";
import { markdownOf } from "./markdown.ts";
import { COMPOSERS, EDITORS, ROW, SEND_BUTTON } from "./selectors.ts";

/** The key code of any key that an input method has taken. */
const IME_KEY = 229;

export function findEditor() {
  const editors = EDITORS.flatMap((selector) => [...document.querySelectorAll<HTMLElement>(selector)]);
  return editors.find((editor) => !editor.closest(ROW));
}

export function boxAround(editor: HTMLElement) {
  return COMPOSERS.map((selector) => editor.closest(selector)).find(Boolean) ?? editor;
}

export function draftIn(editor: HTMLElement) {
  return editor.textContent.trim() && markdownOf(editor);
}

/** Whether the user did something that the page may take as a send. A script's events get no block to read. */
export function maySend(event: Event, editor: HTMLElement) {
  if (!event.isTrusted || !(event.target instanceof Element)) return false;
  if (!(event instanceof KeyboardEvent)) return event.target.closest(SEND_BUTTON) !== null;
  const composing = event.isComposing || event.keyCode === IME_KEY;
  return event.key === "Enter" && !event.shiftKey && !composing && editor.contains(event.target);
}

/**
 * Puts the block in front of the draft at once, and leaves the user's own event to go on: we never hold, cancel or
 * repeat a send. If the page then does not send, the block is taken back. Resolves to whether it left.
 */
export async function prepend(editor: HTMLElement, block: string) {
  const lines = [...block.trimEnd().split("\n"), ""];
  const request = (detail: string) => !editor.dispatchEvent(new CustomEvent(EDIT_EVENT, { detail, cancelable: true }));
  const throughEditor = request(INSERT + lines.join("\n"));
  // Where the page keeps its editor out of reach, ProseMirror picks the paragraphs up from the DOM.
  if (!throughEditor) editor.prepend(...lines.map(paragraph));

  await new Promise((resolve) => setTimeout(resolve));
  const leading = [...editor.children].slice(0, lines.length);
  const stayed = editor.isConnected && lines.every((line, index) => leading[index]?.textContent === line);
  if (throughEditor) request(TAKE_BACK);
  else if (stayed) for (const line of leading) line.remove();
  return !stayed;
}

function paragraph(line: string) {
  const element = document.createElement("p");
  element.append(line || document.createElement("br"));
  return element;
}

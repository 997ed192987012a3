// The prompt box: finding it, reading it, and putting text into it.

import { signal } from "@preact/signals-core";
import { EDIT_EVENT, EDIT_MARK, type Edit } from "./editor-events.ts";
import { markdownOfNodes } from "./markdown.ts";
import { ARTICLE, COMPOSERS, DIALOG, EDITORS, ROW, SEND_BUTTON } from "./selectors.ts";

/** The key code of any key that an input method has taken. */
const IME_KEY = 229;

/** Undefined on the pages that we do not read. */
export const promptBox = signal<HTMLElement | undefined>(undefined);
export const draft = signal("");

export function findEditor() {
  for (const selector of EDITORS) {
    const editors = [...document.querySelectorAll<HTMLElement>(selector)];
    const editor = editors.find((editor) => !editor.closest(`${ROW}, ${ARTICLE}, ${DIALOG}`));
    if (editor) return editor;
  }
}

export function boxAround(editor: HTMLElement) {
  const named = COMPOSERS.map((selector) => editor.closest(selector)).find(Boolean);
  let box = named ?? editor;
  while (!named && box.parentElement && !box.querySelector("button")) box = box.parentElement;
  return box.querySelector(`${ROW}, ${ARTICLE}`) ? editor : box;
}

/** `ours` are the paragraphs in front that the user did not write. */
export function draftIn(editor: HTMLElement, ours: Node[] = []) {
  const nodes = [...editor.childNodes].filter((node) => !ours.includes(node));
  return nodes.some((node) => node.textContent?.trim()) ? markdownOfNodes(nodes) : "";
}

/** What the draft is about to be, near enough to recall for. */
export function draftAfterPaste(editor: HTMLElement, pasted: string, ours: Node[]) {
  const selection = getSelection();
  if (!selection?.rangeCount) return pasted;
  const { startContainer, startOffset, endContainer, endOffset } = selection.getRangeAt(0);
  const [before, after] = [new Range(), new Range()];
  for (const range of [before, after]) range.selectNodeContents(editor);
  const last = ours.at(-1);
  if (last) before.setStartAfter(last);
  before.setEnd(startContainer, startOffset);
  after.setStart(endContainer, endOffset);
  return `${before}${pasted}${after}`.trim();
}

/** Whether the user did something that the page may take as a send. */
export function maySend(event: Event, editor: HTMLElement) {
  const { target } = event;
  if (!(target instanceof Element)) return false;
  if (event instanceof KeyboardEvent) {
    const composing = event.isComposing || event.keyCode === IME_KEY;
    return event.key === "Enter" && !event.shiftKey && !composing && editor.contains(target);
  }
  if (target.closest(SEND_BUTTON)) return true;
  const box = boxAround(editor);
  const buttons = [...box.querySelectorAll("button")].filter((button) => !button.closest("[inert]"));
  return !box.querySelector(SEND_BUTTON) && buttons.at(-1)?.contains(target) === true;
}

/** False where the page keeps its editor out of reach. ProseMirror then picks paragraphs up from the DOM. */
export function request(editor: HTMLElement, edit: Edit, lines: string[] = []) {
  const detail = [EDIT_MARK + edit, ...lines].join("\n");
  return !editor.dispatchEvent(new CustomEvent(EDIT_EVENT, { detail, cancelable: true }));
}

/** Puts the block in front of the draft at once. Gives the function that takes it back, if it is still there. */
export function prepend(editor: HTMLElement, block: string) {
  const lines = [...block.trimEnd().split("\n"), ""];
  if (request(editor, "prepend", lines)) return () => void request(editor, "takeBack");
  editor.prepend(...lines.map(paragraph));
  return () => {
    const leading = [...editor.children].slice(0, lines.length);
    if (lines.every((line, index) => leading[index]?.textContent === line)) for (const line of leading) line.remove();
  };
}

/** Adds to the draft, and replaces nothing of it. A line break never goes in as a key or a command, which could send. */
export function insert(editor: HTMLElement, text: string) {
  const lines = text.split(/\r?\n/);
  if (request(editor, "insert", lines)) return;
  if (!draftIn(editor)) editor.replaceChildren();
  const added = lines.map(paragraph);
  editor.append(...added);
  editor.focus();
  getSelection()?.selectAllChildren(added.at(-1) ?? editor);
  getSelection()?.collapseToEnd();
}

export function paragraph(line: string) {
  const element = document.createElement("p");
  element.append(line || document.createElement("br"));
  return element;
}

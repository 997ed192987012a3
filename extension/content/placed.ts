// The block that stands in the prompt box while the user types, on a page that does not take one in during a send.

import { note, preferences } from "../preferences.ts";
import { BLOCK_END } from "./block.ts";
import { paragraph, request } from "./composer.ts";
import { SITE_SCRIPT } from "./selectors.ts";

/** The site changes often, and each new version that is tried costs the user a block. After this many, none is. */
const MOST_TRIED = 3;

/** Only these, to the letter, are ours to change. A block that the user has edited or pasted is part of the draft. */
const ours = new Set<string>();

const siteVersion = () => document.querySelector(SITE_SCRIPT)?.getAttribute("src") ?? "";

export function placesEarly() {
  const versions = preferences.value?.dropBlocks ?? [];
  return versions.length >= MOST_TRIED || versions.includes(siteVersion());
}

export function placeEarlyFromNowOn() {
  note("dropBlocks", siteVersion());
}

/** Our block in this editor, and its paragraphs with the empty one below them. */
export function placedIn(editor: HTMLElement) {
  const children = ours.size > 0 ? [...editor.children] : [];
  const length = children.findIndex(({ textContent }) => BLOCK_END.test(textContent)) + 1;
  const block = textsOf(children.slice(0, length)).join("\n");
  if (!ours.has(block)) return { block: "", paragraphs: [] };
  const hasGap = children[length]?.matches("p:not(:last-child, :has(:not(br)))") && !children[length].textContent;
  return { block, paragraphs: children.slice(0, hasGap ? length + 1 : length) };
}

/**
 * Puts this block, or none, in the place of ours. It is always the whole block that changes: ProseMirror takes a change
 * of the DOM that adds only a break for Enter, and the page would send.
 */
export function place(editor: HTMLElement, block: string) {
  const [{ paragraphs }, lines] = [placedIn(editor), block ? [...block.split("\n"), ""] : []];
  if (block) ours.add(block);
  if (request(editor, "swap", [`${paragraphs.length}`, ...textsOf(paragraphs), ...lines])) return;
  for (const old of paragraphs) old.remove();
  editor.prepend(...lines.map(paragraph));
}

/** A block that has been sent is part of its message, should the page give that back. */
export function disownSent(editor: HTMLElement | undefined) {
  const standing = editor && placedIn(editor).block;
  for (const block of ours) if (block !== standing) ours.delete(block);
}

const textsOf = (elements: Element[]) => elements.map(({ textContent }) => textContent);

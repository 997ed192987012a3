// Keeps the block in the prompt box the same as what the strip shows, on the pages that need it there beforehand.

import { effect } from "@preact/signals-core";
import { assets } from "./assets.ts";
import { draft, promptBox } from "./composer.ts";
import { editorHolds, layout } from "./page.ts";
import { place, placedIn, placesEarly } from "./placed.ts";
import { type Visit, visit } from "./visit.ts";

let lastEditor: HTMLElement | undefined;
/** Undo steps through our changes too, and would never get past one that we made again each time. */
let undoingIn: Visit | undefined;
/** An editor may refuse a change, so none is repeated until the user has done something. */
let tried: string | undefined;

function wanted() {
  const offer = visit.value?.offer;
  const isDue = placesEarly() && assets.value && draft.value && offer?.isAdding.value;
  return (isDue && offer.current.value?.block.trimEnd()) || "";
}

export function placeNow() {
  const editor = promptBox.value;
  if (lastEditor?.isConnected && lastEditor !== editor && placedIn(lastEditor).block) place(lastEditor, "");
  lastEditor = editor;
  if (!editor || editorHolds.spelling || editorHolds.block) return;
  if (undoingIn === visit.value && undoingIn?.offer.questionFor("…")) return;
  const block = wanted();
  if (block === placedIn(editor).block || block === tried) return;
  tried = block;
  place(editor, block);
}

/** Call it for each key, input and click of the user's. */
export function noteActivity(event: Event) {
  const { ctrlKey, metaKey, key = "", inputType = "" } = event as Partial<KeyboardEvent & InputEvent>;
  if (["Control", "Meta", "Shift"].includes(key)) return;
  const isUndo = inputType.startsWith("history") || ((ctrlKey || metaKey) && /^[zy]$/i.test(key));
  [undoingIn, tried] = [isUndo ? visit.value : undefined, undefined];
}

export function keepPlaced() {
  let timer: ReturnType<typeof setTimeout> | undefined;
  effect(() => {
    [layout.value, promptBox.value, wanted()];
    if (!placesEarly()) return;
    // In a task of its own, by when the editor has taken in the keystroke that led here.
    clearTimeout(timer);
    timer = setTimeout(placeNow);
  });
}

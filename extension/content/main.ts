// The content script: follows the page, and joins its parts.

import { batch, effect, signal } from "@preact/signals";
import { isOrphaned } from "../engine/link.ts";
import { account, bindIfNeeded, checkOrganisation } from "./account.ts";
import { boxAround, draftIn, findEditor, maySend, prepend } from "./composer.ts";
import { ask, revision } from "./engine.ts";
import { showsOwnMessages } from "./provenance.ts";
import { currentRoute, type Route, sameRoute } from "./route.ts";
import { WATCHED_ATTRIBUTES } from "./selectors.ts";
import { mountStrip } from "./strip/mount.tsx";
import { Visit } from "./visit.ts";

const visit = signal<Visit | undefined>(undefined);
const draft = signal("");
const orphaned = signal(false);
const listening = new AbortController();
let editor: HTMLElement | undefined;
/** For these two spells the editor holds text that is not the user's draft: an input method's spelling, or our block. */
let composing = false;
let blockInEditor = false;

const strip = mountStrip({ visit, draft, orphaned, returnFocus: () => editor?.focus() });

function look() {
  if (isOrphaned()) retire();
  const route = currentRoute();
  editor = route && findEditor();
  if (!orphaned.value) follow(route);
  if (!editor) draft.value = "";
  else if (!composing && !blockInEditor) draft.value = draftIn(editor);
  strip.placeAbove(editor && boxAround(editor));
}

function follow(route: Route | undefined) {
  const own = showsOwnMessages(route);
  // A page that has drawn nothing yet may still be about to set its organisation.
  if (editor || (route && own)) checkOrganisation();
  if (!sameRoute(route, visit.value?.route)) {
    visit.value?.leave();
    visit.value = route && new Visit(route, draft, visit.value);
  }
  batch(() => visit.value?.look(own));
}

async function beforeSend(event: Event) {
  if (!editor || blockInEditor || !maySend(event, editor)) return;
  composing = false;
  look();
  const sender = visit.value;
  if (!editor || !sender || !draft.value) return;
  sender.sending(draft.value);
  const recall = sender.offer.current.value;
  if (!recall?.block) return;

  blockInEditor = true;
  const left = await prepend(editor, recall.block);
  blockInEditor = false;
  // By now a new chat may have its address, and with it another visit.
  const { justSent } = (visit.value ?? sender).offer;
  if (left) justSent.value = [...justSent.value, ...recall.items.map(({ id }) => id)];
  look();
}

/** An orphan cannot know what has been forgotten since, so it lets go of sends and only says what happened. */
function retire() {
  listening.abort();
  visit.value?.leave();
  visit.value = undefined;
  orphaned.value = true;
}

function listen(type: string, listener: (event: Event) => void) {
  // Capturing on the window from the document's start puts us ahead of the page's own listeners.
  addEventListener(type, listener, { capture: true, signal: listening.signal });
}

listen("keydown", beforeSend);
listen("click", beforeSend);
listen("compositionstart", () => {
  composing = true;
});
listen("compositionend", () => {
  composing = false;
  look();
});
listen("focusin", () => {
  look();
  bindIfNeeded();
});
listen("pagehide", () => visit.value?.flush());

effect(() => {
  revision.value;
  // The user may have answered in another tab.
  bindIfNeeded();
  // Without its model the engine still answers by keyword but learns nothing, and the strip has to say so.
  if (account.value) ask("ready");
});

navigation.addEventListener("currententrychange", look);
new MutationObserver(look).observe(document, {
  subtree: true,
  childList: true,
  characterData: true,
  attributeFilter: WATCHED_ATTRIBUTES,
});

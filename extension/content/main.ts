// The content script: joins its parts to the user's events, the extension's commands and the toolbar icon.

import { effect, untracked } from "@preact/signals-core";
import { consented, watchPreferences } from "../preferences.ts";
import { account, bindIfNeeded } from "./account.ts";
import { assets, loadAssets, say } from "./assets.ts";
import { sidebarChats } from "./chat-links.ts";
import { serveCommands, type TabState } from "./commands.ts";
import { draft, draftAfterPaste, maySend, prepend, promptBox } from "./composer.ts";
import { failures, handOver, report, revision, wakeEngine } from "./engine.ts";
import { toggleFold } from "./fold.ts";
import { diagnostic, fault } from "./health.ts";
import { notify } from "./notices.ts";
import { editorHolds, followPage, layout, look, orphaned } from "./page.ts";
import { placedIn, placesEarly } from "./placed.ts";
import { keepPlaced, noteActivity, placeNow } from "./placing.ts";
import { newChatIn } from "./route.ts";
import { toggleSearch } from "./search.ts";
import { noteSelection, rememberSelection } from "./selection.ts";
import { noteClick } from "./share.ts";
import { mountStrip } from "./strip/mount.tsx";
import { requestSummary } from "./summary.ts";
import { visit } from "./visit.ts";
import { fill } from "./writing.ts";

/** The panel hears of a change within this time. */
const REPORT_MILLIS = 500;

/**
 * Puts the block in front of the draft at once, and leaves the user's own event to go on: we never hold, cancel or
 * repeat a send. If the page then does not send, the block is taken back. On a page that has once left such a block
 * out, it is in the box already.
 */
function beforeSend(event: Event) {
  if (!promptBox.value || editorHolds.block || !maySend(event, promptBox.value)) return;
  editorHolds.spelling = false;
  look();
  const block = draft.value && visit.value?.sending();
  if (placesEarly()) return placeNow();
  // Without its words the strip has shown nothing.
  if (!block || !promptBox.value || !assets.value) return;
  editorHolds.block = true;
  let takeBack: (() => void) | undefined;
  setTimeout(() => {
    takeBack?.();
    editorHolds.block = false;
    look();
  });
  takeBack = prepend(promptBox.value, block);
}

function beforePaste({ target, clipboardData }: ClipboardEvent) {
  const [editor, text] = [promptBox.value, clipboardData?.getData("text/plain")];
  if (!text || !editor?.contains(target as Node)) return;
  visit.value?.offer.anticipate(draftAfterPaste(editor, text, placedIn(editor).paragraphs));
}

function onFocus({ target }: Event) {
  loadAssets();
  look();
  bindIfNeeded();
  if (promptBox.value?.contains(target as Node)) wakeEngine();
}

function listen<Type extends keyof DocumentEventMap>(
  type: Type,
  ...listeners: ((event: DocumentEventMap[Type]) => void)[]
) {
  const hear = (event: Event) => {
    // The page's scripts can make events too.
    if (!event.isTrusted || orphaned.peek()) return;
    // Drawing the strip can move the focus, and must not come to depend on all that a listener reads.
    for (const listener of listeners) untracked(() => listener(event as DocumentEventMap[Type]));
  };
  // Capturing on the window from the document's start puts us ahead of the page's own listeners.
  addEventListener(type, hear, true);
}

function state(): TabState {
  const here = visit.value;
  return {
    readable: here !== undefined,
    conversation: here?.route.conversation,
    scope: here?.scope.value,
    newChat: newChatIn(here?.project.value),
    sidebar: here ? sidebarChats() : [],
    paused: here?.paused.value ?? false,
    fault: fault.value,
  };
}

function keepIconCurrent() {
  let [isDue, reported] = [false, ""];
  const tell = () => {
    isDue = false;
    const now = state();
    const isBroken = now.fault || Object.values(failures.value).some(Boolean);
    const icon = consented.value === false ? "off" : isBroken ? "broken" : now.paused ? "paused" : "on";
    const news = JSON.stringify([icon, now, revision.value]);
    if (news !== reported) report(icon);
    reported = news;
  };
  effect(() => {
    [layout.value, revision.value, fault.value, failures.value, visit.value?.paused.value, visit.value?.scope.value];
    consented.value;
    if (!isDue) setTimeout(tell, REPORT_MILLIS);
    isDue = true;
  });
}

mountStrip();
listen("keydown", noteActivity, beforeSend, toggleFold);
listen("beforeinput", noteActivity);
listen("click", noteActivity, beforeSend, toggleFold, noteClick);
listen("paste", beforePaste);
listen("focusin", onFocus);
listen("selectionchange", noteSelection);
listen("compositionstart", () => {
  editorHolds.spelling = true;
});
listen("compositionend", () => {
  editorHolds.spelling = false;
  look();
});
addEventListener("pagehide", () => {
  visit.value?.flush();
  handOver();
});

serveCommands({
  state,
  fill,
  diagnostic,
  rememberSelection,
  search: toggleSearch,
  summarise: requestSummary,
  guide(step) {
    // The check is of sending, whatever the mode.
    if (visit.value) visit.value.offer.armed.value = true;
    notify({ text: say(`${step}Guide`), stays: true });
  },
  progress() {
    const { offer, lastTurn, delivery } = visit.value ?? {};
    const [isAnswered, wasDropped] = [lastTurn?.isAnswered ?? false, delivery?.wasDropped ?? false];
    return { offered: offer?.current.value?.block, sent: lastTurn?.asked.text, isAnswered, wasDropped };
  },
  add() {
    const armed = visit.value?.offer.armed;
    if (armed) armed.value = !armed.value;
  },
  pause() {
    const here = visit.value;
    here?.pause(here.pauses.value[0] ?? "chat", !here.paused.value);
  },
});

effect(() => {
  revision.value;
  // The user may have answered in another tab.
  bindIfNeeded();
  // Just after an install the background may not have been listening, and nothing is read without these.
  loadAssets();
  // Without its model the engine still answers by keyword but learns nothing, and the strip has to say so.
  if (account.value) wakeEngine();
});

watchPreferences();
effect(() => {
  if (consented.value) untracked(followPage);
});
keepPlaced();
keepIconCurrent();

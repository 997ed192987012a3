// Follows the page, doing for each change no more than it calls for.

import { batch, signal } from "@preact/signals-core";
import { isOrphaned } from "../engine/link.ts";
import { consented } from "../preferences.ts";
import { checkOrganisation } from "./account.ts";
import { assets } from "./assets.ts";
import { draft, draftIn, findEditor, promptBox } from "./composer.ts";
import { fault, noteMissing } from "./health.ts";
import { findMessages, noteChange } from "./messages.ts";
import { notices } from "./notices.ts";
import { placedIn } from "./placed.ts";
import { currentRoute, noteIncognito, type Route, sameRoute } from "./route.ts";
import { query, results } from "./search.ts";
import { ANSWERING, PATHS, RESTING_EDITOR, STREAMING, WATCHED_ATTRIBUTES } from "./selectors.ts";
import { remindIfSharing } from "./share.ts";
import { readTranscript, type Transcript } from "./transcript.ts";
import { Visit, visit } from "./visit.ts";

/** The extension was updated or turned off. An orphan cannot know what has been forgotten since, so it lets go. */
export const orphaned = signal(false);
/** Goes up whenever the page may have moved things about. */
export const layout = signal(0);
/** For these two spells the editor holds text that is not the user's draft: an input method's spelling, or our block. */
export const editorHolds = { spelling: false, block: false };

let transcript: Transcript | undefined;
let transcriptIsStale = true;
let wasAnswering = false;
let again: ReturnType<typeof setTimeout> | undefined;

/** Call it once the user has agreed. */
export function followPage() {
  noteIncognito();
  navigation.addEventListener("currententrychange", () => look());
  new MutationObserver(onChanges).observe(document, {
    subtree: true,
    childList: true,
    characterData: true,
    attributeFilter: WATCHED_ATTRIBUTES,
  });
  // Also the first look, which a script that is put into an open tab has no other cause for.
  assets.subscribe(() => setTimeout(lookAnew));
}

function onChanges(changes: MutationRecord[]) {
  let isTyping = true;
  for (const change of changes) {
    const { target, type } = change;
    if (type !== "attributes" && promptBox.value?.contains(target)) continue;
    const inChat = noteChange(change);
    // Nothing of a reply is used until it has ended.
    const element = target instanceof Element ? target : target.parentElement;
    if (inChat && type !== "attributes" && wasAnswering && element?.closest(STREAMING)) continue;
    transcriptIsStale ||= inChat;
    isTyping = false;
  }
  if (isTyping && sameRoute(currentRoute(), visit.value?.route)) readDraft();
  else look();
}

function lookAnew() {
  transcriptIsStale = true;
  look();
}

function lookAgain(millis: number) {
  clearTimeout(again);
  again = setTimeout(lookAnew, millis);
}

export function look() {
  if (!consented.peek()) return;
  if (!isOrphaned()) noteIncognito();
  const route = currentRoute();
  batch(() => {
    promptBox.value = route && findEditor();
    readDraft();
    if (!orphaned.value) follow(route);
  });
}

function readDraft() {
  if (isOrphaned()) retire();
  const editor = promptBox.value;
  if (editor) checkOrganisation();
  if (!editor) draft.value = "";
  else if (!editorHolds.spelling && !editorHolds.block) draft.value = draftIn(editor, placedIn(editor).paragraphs);
  visit.value?.delivery.seeDraft(draft.value);
  layout.value++;
}

function follow(route: Route | undefined) {
  if (!sameRoute(route, visit.value?.route)) {
    visit.value?.leave();
    visit.value = route && new Visit(route, visit.value);
    notices.value = [];
    query.value = results.value = undefined;
    transcriptIsStale = true;
  }
  const answering = document.querySelector(ANSWERING) !== null;
  if (transcriptIsStale || answering !== wasAnswering) {
    const messages = findMessages(route);
    // Folding a block takes words.
    transcript = route && assets.value && readTranscript(messages, route, answering, lookAgain);
  }
  [transcriptIsStale, wasAnswering] = [false, answering];
  // A page that has drawn nothing yet may still be about to set its organisation.
  if (transcript || fault.value) checkOrganisation();
  visit.value?.look(transcript);
  if (visit.value) remindIfSharing(visit.value);

  // Not every Project's page has a prompt box.
  const lacksEditor =
    route && !promptBox.value && !document.querySelector(RESTING_EDITOR) && !PATHS.project.test(location.pathname);
  // Several messages and not one reply means that replies are not being found.
  const lacksMessages =
    !transcript || (transcript.lastTurn > 0 && transcript.rows.every(({ role }) => role === "user"));
  noteMissing(lacksEditor ? "editor" : route?.conversation && lacksMessages ? "transcript" : null);
}

function retire() {
  visit.value?.leave();
  visit.value = undefined;
  orphaned.value = true;
  noteMissing(null);
}

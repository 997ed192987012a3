// One stay on one route: its scope, what is captured from it, and what is offered to its prompt box.

import { computed, type ReadonlySignal, signal } from "@preact/signals";
import { account } from "./account.ts";
import { Capture } from "./capture.ts";
import { Offer } from "./offer.ts";
import { type Project, projectInHeader, type Route } from "./route.ts";
import { CHAT_TITLE, USER_MESSAGE } from "./selectors.ts";
import { Settled } from "./settled.ts";
import { readTranscript } from "./transcript.ts";

/** A header with no link to a Project may only be half drawn. */
const HEADER_MILLIS = 1000;

export class Visit {
  readonly route: Route;
  readonly offer: Offer;
  readonly #capture: Capture | undefined;
  readonly #header = new Settled<Project>(HEADER_MILLIS);
  /** What the header says at this moment. A Project that we did not know of holds the chat at once. */
  readonly #headerNow = signal<Project | undefined>(undefined);
  readonly #startedIn = signal<Project | undefined>(undefined);
  /** The prompt box that this chat may have been started from, until its first message shows. */
  #parent: { project: Project; draft: string } | undefined;
  /** The previous page's title, which stays up for a while. */
  readonly #oldTitle: string | undefined;
  #title: string | undefined;
  #lastDraftSent: string | undefined;
  #recent: string[] = [];

  /** Undefined while the chat is held: it is then neither saved nor recalled into. */
  readonly project = computed(() => {
    const [believed, now, startedIn] = [this.#header.believed.value, this.#headerNow.value, this.#startedIn.value];
    const known = believed || (startedIn === undefined ? believed : startedIn);
    return now && now !== known ? undefined : known;
  });

  readonly #scope = computed(() => {
    if (!account.value || this.project.value === undefined) return undefined;
    return this.project.value === null ? account.value : `${account.value}/${this.project.value}`;
  });

  constructor(route: Route, draft: ReadonlySignal<string>, previous: Visit | undefined) {
    const { conversation, project } = route;
    this.route = route;
    this.#startedIn.value = project;
    this.#oldTitle = previous ? previous.#title : undefined;
    this.offer = new Offer({ draft, scope: this.#scope, conversation, recent: () => this.#recent });
    if (!conversation) return;

    this.#capture = new Capture(conversation, this.#scope, () => {
      if (!readTranscript().answering) this.offer.justSent.value = [];
    });
    if (previous?.route.project !== undefined && previous.#lastDraftSent !== undefined) {
      this.#parent = { project: previous.route.project, draft: previous.#lastDraftSent };
      this.offer.takenOut.value = previous.offer.takenOut.value;
      this.offer.justSent.value = previous.offer.justSent.value;
    }
  }

  look(showsOwnMessages: boolean) {
    this.#title = document.title;
    if (!this.#capture) return;
    const header = showsOwnMessages ? projectInHeader() : undefined;
    // A link that goes away is more likely hidden by a narrow window than removed by the user.
    this.#header.see(header === null && this.project.peek() ? undefined : header);
    this.#headerNow.value = header;
    if (!showsOwnMessages) return;

    if (this.#parent && isFirstMessage(this.#parent.draft)) {
      this.#startedIn.value = this.#parent.project;
      this.#capture.expectTurn();
    }
    this.#parent = undefined;
    const transcript = readTranscript();
    this.#recent = (transcript.runs.at(-1) ?? []).slice(-2).map(({ text }) => text);
    this.#capture.see(transcript, this.#title === this.#oldTitle ? undefined : CHAT_TITLE.exec(this.#title)?.[1]);
  }

  /** The user pressed Enter or Send on this draft. Only the page knows whether it will go. */
  sending(draft: string) {
    this.#lastDraftSent = draft;
    this.#capture?.expectTurn();
  }

  flush() {
    this.#capture?.flush();
  }

  leave() {
    this.#header.see(undefined);
    this.#capture?.stop();
    this.offer.stop();
  }
}

/** Compares the last letters alone, since the page draws marks in its own way and a block may be in front. */
function isFirstMessage(draft: string) {
  const letters = (text: string) => text.slice(-400).replace(/\P{L}/gu, "");
  const [first, second] = document.querySelectorAll(USER_MESSAGE);
  return first !== undefined && !second && letters(first.textContent).endsWith(letters(draft).slice(-20));
}

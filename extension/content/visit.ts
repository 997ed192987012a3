// One stay on one route: its scope, what is captured from it, and what is offered to its prompt box.

import { computed, effect, signal } from "@preact/signals-core";
import { type Pause, preferences, setPaused } from "../preferences.ts";
import { account } from "./account.ts";
import { say } from "./assets.ts";
import { holdsBlock } from "./block.ts";
import { Capture, timeOf } from "./capture.ts";
import { listedChats, ProjectList } from "./chat-links.ts";
import { draft } from "./composer.ts";
import { Debounced } from "./debounced.ts";
import { type Attempt, Delivery, isOutcome } from "./delivery.ts";
import { ask } from "./engine.ts";
import { notify } from "./notices.ts";
import { Offer } from "./offer.ts";
import { watchForMemories } from "./remembering.ts";
import { chatTitle, type Project, projectInHeader, projectName, type Route } from "./route.ts";
import { PATHS } from "./selectors.ts";
import { proposeSummary } from "./summary.ts";
import type { PageMessage, Transcript } from "./transcript.ts";
import { Withheld } from "./withheld.ts";

/** A header with no link to a Project may only be half drawn. */
const HEADER_MILLIS = 1000;

/** In `sessionStorage`, which a reload keeps and no other tab shares. */
const NEW_CHAT_PAUSE = "aforesaid-paused:";

/** The chats that this tab has been in. */
const met = new Set<string>();

export type PauseLevel = "chat" | "project" | "everything";

/** Undefined on the pages that we do not read. */
export const visit = signal<Visit | undefined>(undefined);

export class Visit {
  readonly route: Route;
  readonly offer: Offer;
  readonly delivery: Delivery;
  readonly withheld: Withheld;
  /** The user's last message as the page shows it, and whether its reply has ended. */
  lastTurn: { asked: PageMessage; isAnswered: boolean } | undefined;
  /** Some message that we have seen here holds a block. */
  holdsMemories = false;
  readonly #capture: Capture | undefined;
  readonly #projectList: ProjectList | undefined;
  readonly #stops: (() => void)[];
  readonly #header = new Debounced<Project>(HEADER_MILLIS);
  /** What the header says at this moment. A Project that we did not know of holds the chat at once. */
  readonly #headerNow = signal<Project | undefined>(undefined);
  /** From where the chat was started, or from the user. */
  readonly statedProject = signal<Project | undefined>(undefined);
  /** The pause of a chat that has no id yet. */
  readonly #newChatPaused = signal(false);
  /** The prompt box that this chat may have been started from, until its first message shows. */
  #parent: Visit | undefined;
  /** The chat was there to be opened before we came to it. */
  #wasKnown = false;
  /** The previous page's title, which stays up for a while. */
  readonly #oldTitle: string | undefined;
  #title: string | undefined;
  #attempt: Attempt | undefined;
  #recent: string[] = [];

  /** Undefined while the chat is held: it is then neither saved nor recalled into. */
  readonly project = computed(() => {
    const [stable, now, stated] = [this.#header.stable.value, this.#headerNow.value, this.statedProject.value];
    const known = stable || (stated === undefined ? stable : stated);
    return now && now !== known ? undefined : known;
  });

  readonly scope = computed(() => {
    if (!account.value || this.project.value === undefined || !preferences.value) return undefined;
    return this.project.value === null ? account.value : `${account.value}/${this.project.value}`;
  });

  /** The pauses that hold here, widest first. */
  readonly pauses = computed(() =>
    (["everything", "project", "chat"] as const).filter((level) => {
      const pause = this.#pauseOf(level);
      return pause ? preferences.value?.paused.includes(pause) : level === "chat" && this.#newChatPaused.value;
    }),
  );

  readonly paused = computed(() => this.pauses.value.length > 0);

  constructor(route: Route, previous: Visit | undefined) {
    const { conversation, project } = route;
    this.route = route;
    this.statedProject.value = project;
    this.#oldTitle = previous ? previous.#title : undefined;
    const scope = computed(() => (this.paused.value ? undefined : this.scope.value));
    this.offer = new Offer({ scope, route, recent: () => this.#recent });
    this.delivery = new Delivery(this.offer);
    this.withheld = new Withheld(route);
    this.#projectList = PATHS.project.test(location.pathname) ? new ProjectList(scope) : undefined;
    this.#stops = [this.offer.stop, this.delivery.stop, () => this.#projectList?.stop(), () => this.#capture?.stop()];
    if (!conversation) {
      this.#newChatPaused.value = sessionStorage.getItem(NEW_CHAT_PAUSE + project) !== null;
      return;
    }

    this.#wasKnown = met.has(conversation) || listedChats().includes(conversation);
    met.add(conversation);
    this.#parent = previous?.route.conversation ? undefined : previous;
    const { since, stop } = watchForMemories(conversation);
    const stopNaming = effect(() => {
      const name = this.#header.stable.value && scope.value && projectName();
      if (name && scope.value) ask("nameScope", scope.value, name);
    });
    this.#stops.push(stop, stopNaming, this.#announceResuming());
    this.#capture = new Capture({
      conversation,
      scope: this.scope,
      paused: this.paused,
      withheld: this.withheld,
      onTurn(turn, scope) {
        since.value ??= turn[0] && timeOf(turn[0])?.getTime();
        proposeSummary(turn, conversation, scope);
      },
    });
  }

  /** `transcript` is undefined unless the page shows this chat's messages. */
  look(transcript: Transcript | undefined) {
    this.#title = chatTitle();
    this.#projectList?.look();
    if (!this.#capture) return;
    const header = transcript && projectInHeader();
    // A link that goes away is more likely hidden by a narrow window than removed by the user.
    this.#header.see(header === null && this.project.peek() ? undefined : header);
    this.#headerNow.value = header;
    if (!transcript) return;

    const { rows, lastTurn, answering, open } = transcript;
    const asked = rows[lastTurn];
    if (this.#parent && asked && lastTurn === 0) this.#takeOver(this.#parent, asked, open);
    this.#parent = undefined;
    this.lastTurn = asked && { asked, isAnswered: !open };
    this.#recent = (open ? rows.slice(0, lastTurn) : rows).slice(-2).map(({ text }) => text);
    this.holdsMemories ||= rows.some(({ role, text }) => role === "user" && holdsBlock(text));

    const attempt = this.#attempt;
    const sent = attempt !== undefined && asked !== undefined && isOutcome(attempt, asked);
    if (sent) {
      this.#attempt = undefined;
      this.delivery.arrived(attempt, asked);
    }
    // What is said during a pause stays on the page, where it would be read as soon as a wider pause ends.
    if ((sent || answering) && this.paused.peek() && !this.pauses.peek().includes("chat")) this.pause("chat", true);
    if (this.pauses.peek().includes("chat")) this.#capture.withhold(transcript);
    else if (sent && attempt.wasPaused) this.withheld.hold([asked]);
    else if (sent) this.withheld.free(asked);
    this.#capture.see(transcript, this.#title === this.#oldTitle ? undefined : this.#title, sent);
  }

  /** The user pressed Enter or Send. Only the page knows whether the draft will go. Gives the block for it. */
  sending() {
    const { offer } = this;
    const adds = offer.isAdding.value && !this.paused.value;
    const added = adds ? offer.current.value : undefined;
    const unanswered = adds && !offer.isExact ? { prompt: draft.value, recent: this.#recent } : undefined;
    this.#attempt = {
      draft: draft.value,
      after: this.lastTurn?.asked,
      added,
      unanswered,
      wasPaused: this.paused.value,
    };
    return added?.block;
  }

  pause(level: PauseLevel, isPaused: boolean) {
    const pause = this.#pauseOf(level);
    if (pause) setPaused(pause, isPaused);
    if (pause || level !== "chat") return;
    this.#newChatPaused.value = isPaused;
    if (isPaused) sessionStorage.setItem(NEW_CHAT_PAUSE + this.route.project, "");
    else sessionStorage.removeItem(NEW_CHAT_PAUSE + this.route.project);
  }

  flush() {
    this.#capture?.flush();
  }

  leave() {
    this.#header.see(undefined);
    this.#parent = undefined;
    for (const stop of this.#stops) stop();
  }

  /** Wherever the pause was ended: here, in the panel or in Settings. */
  #announceResuming() {
    let wasPaused = false;
    return effect(() => {
      const isResumed = wasPaused && !this.paused.value;
      wasPaused = this.paused.value;
      if (!isResumed || !this.withheld.isAny.peek()) return;
      const save = { name: say("saveWithheld"), run: () => this.withheld.release() };
      notify({ text: say("withheld"), actions: [save], stays: true });
    });
  }

  #pauseOf(level: PauseLevel): Pause | undefined {
    const { conversation } = this.route;
    if (level === "chat") return conversation ? `chat:${conversation}` : undefined;
    if (level === "project") return this.project.value && this.scope.value ? `project:${this.scope.value}` : undefined;
    return level;
  }

  #takeOver(parent: Visit, firstMessage: PageMessage, isOpen: boolean) {
    const attempt = parent.#attempt;
    const isChild = attempt !== undefined && isOutcome(attempt, firstMessage);
    // A message may also go by voice, so a pause is kept on less evidence than the rest.
    if (parent.#newChatPaused.value && (isChild || isOpen || !this.#wasKnown)) {
      this.pause("chat", true);
      if (isChild || isOpen) parent.pause("chat", false);
    }
    if (!isChild) return;
    this.#attempt = attempt;
    this.offer.takeOver(parent.offer);
    this.statedProject.value = parent.route.project;
  }
}

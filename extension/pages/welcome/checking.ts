// Finds out whether the extension works on the live site, from one remembered and one recalled message. It goes by what
// the page shows was sent, and never by Claude's answer, which Claude's own memory could supply.

import type { Library } from "../../../ui/library.ts";
import { holdsBlock } from "../../content/block.ts";
import { askTab, type Progress, type TabState } from "../../content/commands.ts";
import { startChat } from "../new-chat.ts";
import { checkWords } from "./words.ts";

const LOOK_MILLIS = 300;
/** How many looks the engine has for its part, once the page has done its own. */
const MOST_POLLS = 200;

export const STEPS = ["sent", "remembered", "offered", "carried"] as const;
export type Step = (typeof STEPS)[number];
export type Cause = "noBox" | "unread" | "paused" | "closed" | "stuck" | Exclude<Step, "sent">;

export interface CheckStatus {
  /** The step under way or failed. Undefined once all have passed. */
  step: Step | undefined;
  failure?: { cause: Cause; diagnostic: string };
}

class Failed extends Error {
  override readonly cause: Cause;

  constructor(cause: Cause) {
    super(cause);
    this.cause = cause;
  }
}

/** A name that no chat has held before, so that only this run's memory can pass. */
function inventName() {
  const pick = (letters: string) => letters.charAt(Math.random() * letters.length);
  return pick("BDKMTZ") + [1, 2, 3].map(() => pick("aeiou") + pick("lmnrv")).join("");
}

export class Check {
  readonly #library: Library;
  readonly #name = inventName();
  /** The tab of each chat that the check has started, with the chat's id. */
  readonly #chats = new Map<number, string>();
  #tab: number = chrome.tabs.TAB_ID_NONE;
  /** What the user is to send there. */
  #text = "";
  #isStuck = false;

  constructor(library: Library) {
    this.#library = library;
  }

  /** The user gives up on the step under way. */
  stop() {
    this.#isStuck = true;
  }

  async run(onChange: (status: CheckStatus) => void) {
    let step: Step = "sent";
    const begin = (next: Step) => {
      step = next;
      onChange({ step });
    };
    try {
      await this.#remember(begin);
      // A page that drops the block has had the extension change its ways, which gets a try of its own.
      const first = await this.#recall(begin);
      const last = first.wasDropped ? await this.#recall(begin) : first;
      if (!holdsBlock(last.sent ?? "") || !last.sent?.includes(this.#name)) throw new Failed("carried");
      onChange({ step: undefined });
    } catch (error) {
      if (!(error instanceof Failed)) throw error;
      const page = (await askTab(this.#tab, "diagnostic")) ?? navigator.userAgent;
      onChange({ step, failure: { cause: error.cause, diagnostic: `check: ${step}, ${error.cause}\n${page}` } });
    }
  }

  /** Forgets the check's chats, and with them its memory. A reply may still be on its way, and is waited for. */
  async tidy() {
    for (const [tab, conversation] of this.#chats) {
      const isComing = async () => !this.#isStuck && (await askTab(tab, "state"))?.conversation === conversation;
      const isStored = () => this.#library.conversation(conversation);
      for (let looks = 0; looks < MOST_POLLS && !(await isStored()) && (await isComing()); looks++) await rest();
      if (await isStored()) await this.#library.forget({ conversation });
    }
  }

  async #remember(begin: (step: Step) => void) {
    begin("sent");
    await this.#open(checkWords.statement(this.#name));
    await askTab(this.#tab, "guide", "say");
    await this.#until(({ isAnswered }) => isAnswered);
    begin("remembered");
    let looks = 0;
    await this.#until(async (_, { conversation, scope }) => {
      // A chat that is held waits for the user's answer in the strip.
      if (scope && ++looks > MOST_POLLS) throw new Failed("remembered");
      return conversation && (await this.#library.list({ conversation })).some(({ text }) => text.includes(this.#name));
    });
  }

  async #recall(begin: (step: Step) => void) {
    begin("offered");
    await this.#open(checkWords.question);
    let looks = 0;
    const { offered, sent, wasDropped } = await this.#until(({ offered, sent }, { scope }) => {
      if (scope && ++looks > MOST_POLLS) throw new Failed("offered");
      return sent || offered?.includes(this.#name);
    });
    // The user may have been quicker than we look.
    if (!wasDropped && ![offered, sent].some((text) => text?.includes(this.#name))) throw new Failed("offered");
    begin("carried");
    if (!sent) await askTab(this.#tab, "guide", "ask");
    return this.#until(({ sent }) => sent);
  }

  async #open(text: string) {
    const { tab, isFilled } = await startChat("/new", text);
    [this.#tab, this.#text] = [tab, text];
    if (!isFilled) throw new Failed("noBox");
  }

  async #until(isDone: (progress: Progress, state: TabState) => unknown) {
    for (; ; await rest()) {
      if (this.#isStuck) throw new Failed("stuck");
      const [state, progress] = await Promise.all([askTab(this.#tab, "state"), askTab(this.#tab, "progress")]);
      if (!state || !progress) {
        // A tab that is reloading gives no answer either.
        await chrome.tabs.get(this.#tab).catch(() => Promise.reject(new Failed("closed")));
        continue;
      }
      // Only the chat that holds the check's own words is the check's to forget: the user may have gone to another.
      const isOurs = progress.sent?.endsWith(this.#text);
      if (isOurs && state.conversation && !this.#chats.has(this.#tab)) this.#chats.set(this.#tab, state.conversation);
      if (state.paused) throw new Failed("paused");
      if (state.fault || !state.readable) throw new Failed(state.fault === "editor" ? "noBox" : "unread");
      if ((isOurs || !progress.sent) && (await isDone(progress, state))) return progress;
    }
  }
}

const rest = () => new Promise((resolve) => setTimeout(resolve, LOOK_MILLIS));

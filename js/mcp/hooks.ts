// The tools that the plugin's hooks call. Whatever goes wrong here, the prompt goes on without memories.

import { setTimeout as sleep } from "node:timers/promises";
import type { McpServer } from "@modelcontextprotocol/server";
import { z } from "zod";
import { oneLine, printable } from "../cli/format.ts";
import { repositoryOf } from "../node/repository.ts";
import { type Aforesaid, AforesaidError } from "../public.ts";
import type { HookAnswer, HookTurn, Workplace } from "../wasm/aforesaid.js";

const DEADLINE_MILLIS = Number(process.env.AFORESAID_HOOK_MILLIS) || 1500;

const field = z.string().default("");
/** As `plugin/hooks/hooks.json` fills it in. */
const Input = z.object({
  session: field,
  id: field,
  text: field,
  title: field,
  source: field,
  agent: field,
  scheduled: field,
});

export class Hooks {
  readonly #store: () => Promise<Aforesaid>;
  readonly #place: Workplace;
  #last: Promise<unknown> = Promise.resolve();
  /** The storing of the last prompt. If it failed, the user is told when the turn ends. */
  #keeping: Promise<void> = Promise.resolve();
  #told = "";

  constructor(store: () => Promise<Aforesaid>, account: string) {
    this.#store = store;
    this.#place = { account, repository: repositoryOf(process.env.CLAUDE_PROJECT_DIR ?? process.cwd()) };
  }

  addTo(server: McpServer): void {
    const add = (name: string, answer: (turn: HookTurn) => Promise<object>) =>
      server.registerTool(name, { inputSchema: Input }, async ({ session, ...input }) => {
        // The one in the environment is wrong after --continue and /clear.
        this.#place.session = session;
        const turn = { ...input, place: { ...this.#place }, entrypoint: process.env.CLAUDE_CODE_ENTRYPOINT };
        const output = await answer(turn).catch((error) => this.#complain(error));
        return { content: [{ type: "text", text: JSON.stringify(output) }] };
      });
    add("on_prompt", (turn) => this.#prompt(turn));
    add("on_stop", (turn) => this.#record((memory) => memory.claudeCode.keepReply(turn)));
    add("on_compact", (turn) => this.#record((memory) => memory.claudeCode.noteCompaction(turn)));
  }

  /** Where the model's own tools work. A pause stops them too. */
  async scope(): Promise<string> {
    const { scope, paused } = await this.#inOrder((memory) => memory.claudeCode.repository(this.#place));
    if (paused) throw new AforesaidError("cancelled", "the user has paused Aforesaid here");
    return scope;
  }

  settled(): Promise<unknown> {
    return this.#last;
  }

  async #prompt(turn: HookTurn): Promise<object> {
    const answering = inTime(this.#inOrder((memory) => memory.claudeCode.answerPrompt(turn)));
    // The prompt does not wait for this. Lines that came too late were not sent, and may go with the next.
    this.#keeping = this.#inOrder(async (memory) => {
      const sent = await answering.catch(() => undefined);
      await memory.claudeCode.keepPrompt(turn, sent?.context ?? "");
    });
    const { context, notice }: HookAnswer = (await answering) ?? {
      context: "",
      notice: "Aforesaid was not ready in time, so this prompt went without memories.",
    };
    return {
      hookSpecificOutput: context ? { hookEventName: "UserPromptSubmit", additionalContext: context } : undefined,
      systemMessage: notice || undefined,
    };
  }

  /** The answer is empty, since any context would make Claude carry on. */
  async #record(work: (memory: Aforesaid) => Promise<void>): Promise<object> {
    await inTime(Promise.all([this.#keeping, this.#inOrder(work)]));
    return {};
  }

  /** A reply must not overtake its prompt, even while the store is still opening. */
  #inOrder<T>(work: (memory: Aforesaid) => Promise<T>): Promise<T> {
    const result = this.#last.then(this.#store).then(work);
    this.#last = result.catch(() => {});
    return result;
  }

  /** Once for each cause, and not at every prompt. */
  #complain(error: unknown): object {
    const { message } = AforesaidError.from(error);
    const isNew = message !== this.#told;
    this.#told = message;
    return isNew ? { systemMessage: printable(`Aforesaid is not working: ${oneLine(message)}`) } : {};
  }
}

/** The work goes on after the deadline. */
const inTime = <T>(work: Promise<T>) => Promise.race([work, sleep(DEADLINE_MILLIS, undefined, { ref: false })]);

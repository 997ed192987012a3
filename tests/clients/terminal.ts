import { execFile } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { networkInterfaces } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { expect } from "@playwright/test";
import { CLI } from "../browser/support/computer.ts";
import { mockClaude } from "../node/mock-claude.mjs";

/** The real Claude Code in a terminal, with a home of its own and a mock for its API. */
export class Terminal {
  readonly home: string;
  readonly repository: string;
  readonly #api: Awaited<ReturnType<typeof mockClaude>>;
  /** What Claude is to answer next. */
  readonly replies: unknown[];

  private constructor(home: string, api: Awaited<ReturnType<typeof mockClaude>>, replies: unknown[]) {
    [this.home, this.repository, this.#api, this.replies] = [home, join(home, "resizer"), api, replies];
  }

  static async in(home: string) {
    expect(Object.keys(networkInterfaces()), "run this through tools/test-clients.mjs").toEqual(["lo"]);
    const replies: unknown[] = [];
    // Claude Code also asks for titles and summaries, without tools.
    const api = await mockClaude(({ tools }) => (tools?.length ? replies.shift() : undefined) ?? "Noted.");
    const terminal = new Terminal(home, api, replies);
    mkdirSync(terminal.repository, { recursive: true });
    await terminal.run("git", "init");
    const projects = { [terminal.repository]: { hasTrustDialogAccepted: true } };
    writeFileSync(join(home, ".claude.json"), JSON.stringify({ hasCompletedOnboarding: true, projects }));
    return terminal;
  }

  async run(program: string, ...args: string[]) {
    const env = {
      PATH: process.env.PATH,
      HOME: this.home,
      LANG: "C.UTF-8",
      ANTHROPIC_BASE_URL: this.#api.url,
      ANTHROPIC_AUTH_TOKEN: "none",
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
    };
    return (await promisify(execFile)(program, args, { cwd: this.repository, env, maxBuffer: 1 << 26 })).stdout;
  }

  aforesaid(...args: string[]) {
    return this.run(process.execPath, CLI, ...args);
  }

  tmux(...args: string[]) {
    return this.run("tmux", "-S", join(this.home, "tmux"), ...args);
  }

  async shows(text: string | RegExp) {
    await expect.poll(() => this.tmux("capture-pane", "-p")).toMatch(text);
  }

  /** The plugin's server is a child of Claude Code's process. */
  async serverId() {
    const claude = (await this.tmux("display-message", "-p", "#{pane_pid}")).trim();
    return Number(await this.run("pgrep", "--parent", claude, "--full", "--", "--claude-code").catch(() => 0));
  }

  async start(...flags: string[]) {
    await this.tmux("new-session", "-d", "-x", "200", "-y", "100", "claude", "--permission-mode", "default", ...flags);
    await this.shows("❯");
    // A server has taken the store's log once it is up.
    const files = async () => this.run("ls", "-l", `/proc/${await this.serverId()}/fd`).catch(() => "");
    await expect.poll(files).toContain("aforesaid.sqlite-wal");
  }

  async enter(text: string) {
    await this.tmux("send-keys", "-l", text);
    await this.shows(new RegExp(`─\\n❯[^─]*${text.replace(/\W/g, "\\$&")}`));
    await this.tmux("send-keys", "Enter");
  }

  async paste(text: string) {
    await this.tmux("set-buffer", text);
    await this.tmux("paste-buffer", "-p");
    await this.shows("[Pasted text");
  }

  /** Types a prompt and waits for the reply. Gives the texts of the turn, as the API got them. */
  async say(prompt: string): Promise<string[]> {
    const reply = `Noted as ${crypto.randomUUID().slice(0, 6)}.`;
    this.replies.push(reply);
    await this.enter(prompt);
    await this.shows(reply);
    await expect.poll(() => this.tmux("capture-pane", "-p")).not.toContain("esc to interrupt");
    const { messages } = this.#api.requests.findLast(({ body }) => body.tools?.length).body;
    const turn = messages.slice(messages.findLastIndex(({ role }) => role === "assistant") + 1);
    return turn.flatMap(({ content }) => (typeof content === "string" ? content : content.map(({ text }) => text)));
  }

  async exit() {
    await this.enter("/exit");
    await expect.poll(() => this.tmux("has-session").catch(() => "ended")).toBe("ended");
  }

  async close() {
    await this.tmux("kill-server").catch(() => {});
    this.#api.close();
  }
}

// The release's files with the real Claude Code and the real mcpb. `tools/test-clients.mjs` runs this.

import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { readJson } from "../../tools/setup.mjs";
import { NOTE, parts, QUESTION } from "../browser/support/examples.ts";
import { test as base, expect } from "../browser/support/fixtures.ts";
import { LibraryPage } from "../browser/support/library-page.ts";
import { startPlugin } from "../node/claude-code-support.mjs";
import { Terminal } from "./terminal.ts";

const DECISION = "We decided to use BullMQ for the job queue.";
const WHICH = "Which job queue do we use?";
const released = (name: string) =>
  join(process.env.RELEASE ?? "", `aforesaid-${readJson("package.json").version}-${name}`);
const blockIn = (texts: string[]) => texts.join("\n").match(/\[Known memories\].*\[End of memories\]/s)?.[0] ?? "";

const test = base.extend<{ terminal: Terminal }>({
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern
  async terminal({}, use) {
    const terminal = await Terminal.in(mkdtempSync(join(tmpdir(), "aforesaid-")));
    await use(terminal);
    await terminal.close();
    rmSync(terminal.home, { recursive: true, maxRetries: 5 });
  },
});

async function installRelease(terminal: Terminal) {
  const folder = join(terminal.home, "plugin");
  await terminal.run("unzip", "-q", released("claude-code.zip"), "-d", folder);
  for (const path of [folder, join(folder, ".claude-plugin/plugin.json")]) {
    expect(await terminal.run("claude", "plugin", "validate", path)).toMatch(/Validation passed$/m);
  }
  await terminal.run("claude", "plugin", "marketplace", "add", folder);
  await terminal.run("claude", "plugin", "install", "aforesaid@aforesaid");
}

test("a decision typed in one session is in the next, and a killed server costs no prompt", async ({ terminal }) => {
  await installRelease(terminal);
  await terminal.start();
  await terminal.say(DECISION);
  await terminal.exit();

  await terminal.start();
  await expect.poll(() => terminal.aforesaid("doctor")).not.toContain("yet to be read");
  const sent = await terminal.say(WHICH);
  expect([sent.includes(WHICH), blockIn(sent)]).toEqual([true, expect.stringContaining("BullMQ")]);
  await terminal.shows(/Aforesaid added[^❯]*BullMQ/);
  expect(blockIn(await terminal.say(WHICH))).toBe("");
  await terminal.enter("/compact");
  await terminal.shows("Compacted");
  expect(blockIn(await terminal.say(WHICH))).toContain("BullMQ");

  await terminal.paste(
    Array.from({ length: 30 }, (_, line) => `Line ${line} of a letter, in which I am a pilot.`).join("\n"),
  );
  await terminal.say("Who wrote this?");
  expect(await terminal.aforesaid("export")).toContain("> Line 29 of a letter");

  await terminal.say("/aforesaid:pause");
  await terminal.shows("Aforesaid is paused in this session");
  await terminal.say("This is said in the pause.");
  await terminal.say("/aforesaid:resume");
  await terminal.exit();
  await terminal.start("--continue", "--fork-session");
  await terminal.say("This is a fork.");
  expect(await terminal.aforesaid("import", "--claude-code")).toMatch(/^Imported 0 new messages.*\n4 had nothing new/);
  expect(await terminal.aforesaid("export")).not.toContain("in the pause");

  process.kill(await terminal.serverId(), "SIGKILL");
  expect(await terminal.say("Is anybody there?")).toContain("Is anybody there?");
});

test("a prompt that Claude schedules is not the user's, and one typed during a turn is", async ({ terminal }) => {
  await terminal.aforesaid("setup", "claude-code");
  await terminal.start("--allowedTools", "Bash,CronCreate");
  const use = (name: string, input: object) => [{ type: "tool_use", id: `toolu_${name}`, name, input }];
  terminal.replies.push(use("Bash", { command: "until [ -e go ]; do sleep 0.2; done" }));
  terminal.replies.push(use("CronCreate", { cron: "* * * * *", prompt: "I live on the Moon.", recurring: false }));
  terminal.replies.push("It is scheduled.", "The schedule has fired.");
  await terminal.enter("Wait for the file.");
  await terminal.shows("until [");
  await terminal.enter(DECISION);
  await terminal.run("touch", "go");
  await expect.poll(() => terminal.tmux("capture-pane", "-p"), { timeout: 150_000 }).toContain("schedule has fired");
  await terminal.exit();
  expect(await terminal.aforesaid("import", "--claude-code")).toMatch(/^Imported 0 new messages/);
  const stored = await terminal.aforesaid("export");
  expect([stored.includes("BullMQ"), stored.includes("It is scheduled."), stored.includes("Moon")]).toEqual([
    true,
    true,
    false,
  ]);
});

test("claude.ai and Claude Code share their memories through connect", async ({ terminal, extension, site }) => {
  await installRelease(terminal);
  await terminal.aforesaid("project", "--link", "default");
  await terminal.aforesaid("connect", "--profile", extension.profile);
  await extension.consentTo({ permissions: ["nativeMessaging"] });
  await (await extension.openChat()).say(DECISION);
  const library = await extension.openLibrary();
  await expect(library.memories.filter({ hasText: "BullMQ" })).toHaveCount(1);
  await extension.allowReloading();
  await library.open("Settings");
  const sharing = library.page.getByRole("checkbox", { name: "Share with this computer" });
  const [reopened] = await Promise.all([extension.context.waitForEvent("page"), sharing.click()]);
  await expect.poll(() => terminal.aforesaid("list")).toContain("BullMQ");

  await terminal.start();
  expect(blockIn(await terminal.say(WHICH))).toContain("BullMQ");
  await terminal.say(`Remember: ${NOTE}`);
  await new LibraryPage(reopened).open("Memories");
  await expect(new LibraryPage(reopened).memories.filter({ hasText: "PostgreSQL" })).toHaveCount(1);
  const chat = await extension.openChat();
  await chat.writeUntilOffered(QUESTION, "PostgreSQL");
  await chat.send();
  expect(parts(site.received.at(-1)).lines.join()).toContain("PostgreSQL");
});

test("setup installs the plugin, twice over, doctor examines it, and it can be removed", async ({ terminal }) => {
  const finding = async () => (await terminal.aforesaid("doctor")).match(/.*Claude Code: .*/)?.[0];
  expect(await finding()).toMatch(/^off.*not connected/);
  await terminal.aforesaid("setup", "claude-code");
  await terminal.aforesaid("setup", "claude-code");
  expect(await finding()).toMatch(/^ok/);
  await terminal.run("claude", "plugin", "disable", "aforesaid@aforesaid");
  expect(await finding()).toMatch(/^off.*disabled/);
  await terminal.aforesaid("setup", "claude-code", "--remove");
  expect(await finding()).toMatch(/^off.*not connected/);
});

test("the bundle is valid, and unpacked it serves its tools", async ({ terminal }) => {
  const folder = join(terminal.home, "bundle");
  await terminal.run("mcpb", "unpack", released("claude-desktop.mcpb"), folder);
  expect(await terminal.run("mcpb", "validate", join(folder, "manifest.json"))).toContain("validation passes");
  const { client } = await startPlugin([join(folder, "lib/server.js")], folder, { HOME: terminal.home });
  await client.callTool({ name: "save_memory", arguments: { content: DECISION } });
  const { structuredContent } = await client.callTool({ name: "recall_memories", arguments: { prompt: WHICH } });
  await client.close();
  expect(structuredContent.block).toContain("BullMQ");
  expect(await terminal.aforesaid("list")).toContain("BullMQ");
});

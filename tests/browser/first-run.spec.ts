// The first-run page, and the weekly backup that it offers.

import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { root } from "../../tools/lib/run.mjs";
import { expectAccessibleState } from "./support/accessibility.ts";
import { ChatPage } from "./support/chat-page.ts";
import { NOTE, QUESTION } from "./support/examples.ts";
import { EXTENSION_ORIGIN, type Extension } from "./support/extension.ts";
import { expect, test } from "./support/fixtures.ts";
import { askEngine } from "./support/tab.ts";

const DAY = 86_400_000;

async function openWelcome(extension: Extension, language = "en") {
  const page = await extension.context.newPage();
  await page.goto(`${EXTENSION_ORIGIN}/welcome.html?lang=${language}`);
  return page;
}

test("the first run says what is read, and its try works in each language and keeps nothing", async ({ extension }) => {
  const english = await openWelcome(extension);
  await expect(english.getByRole("main")).toContainText(/incognito.*On this device.*phone or in the desktop app/s);
  for (const [language, block] of [
    ["en", "[Known memories]"],
    ["zh-Hans", "[已知记忆]"],
    ["zh-Hant", "[已知"],
  ]) {
    const page = language === "en" ? english : await openWelcome(extension, language);
    await page.locator("form input").first().press("Enter");
    await expect(page.locator(".added")).toContainText(block);
    await expect(page.locator(".added")).toContainText("PostgreSQL");
    await expectAccessibleState(page, `welcome-${language}`);
  }
  await english.getByLabel("you ask").fill("Give me a pancake recipe");
  await english.getByLabel("you ask").press("Enter");
  await expect(english.getByText("does not seem to help")).toBeVisible();
  expect(await (await extension.openLibrary()).backup()).not.toContain("PostgreSQL");
});

test.describe("before the user has agreed", () => {
  test.use({ hasAgreed: false });

  test("nothing is read, and an open chat is once they do", async ({ extension, site }) => {
    const old = site.addChat("Invoices", [`Remember: ${NOTE}`, "Noted."]);
    const chat = await extension.openChat(`/chat/${old.id}`);
    await chat.say(QUESTION);
    await chat.expectStrip().toContain("Nothing here is read until you agree");
    await chat.expectAccessibleStrip("unconsented");
    await extension.expectIcon().toMatch(/^\?\|.*until you agree/);
    const panel = await extension.openPanel(chat.page);
    await expect(panel.page.getByText("until you agree")).toBeVisible();
    await expectAccessibleState(panel.page, "panel-unconsented");
    await expect(panel.page.getByText("never read")).toHaveCount(0);
    await expectAccessibleState(await openWelcome(extension, "zh-Hans"), "welcome-consent-zh");
    expect(await askEngine(extension, "scopes")).toEqual([]);

    const [page] = await Promise.all([extension.context.waitForEvent("page"), chat.clickInStrip("See what it reads")]);
    await page.getByRole("button", { name: "Agree and turn on" }).click();
    await expect(page.getByRole("button", { name: "Start the check" })).toBeVisible();
    await (await extension.openLibrary()).storedChat(old.id, 4);
  });
});

test("the guided check passes on a page that drops a block, names a step that fails, and keeps nothing", async ({
  extension,
  site,
}) => {
  site.options.copiesDraftLate = true;
  const page = await openWelcome(extension);
  const section = page.getByRole("region", { name: "Check that it works" });
  /** The chat that the check opens next, once it tells the user to send. */
  async function guided(step: number, cause: () => Promise<unknown>) {
    const [tab] = await Promise.all([extension.context.waitForEvent("page"), cause()]);
    const chat = new ChatPage(tab);
    await expect(chat.editor).toContainText("houseplant");
    await chat.expectStrip().toContain(`step ${step} of 2`);
    await chat.editor.focus();
    await chat.catchesUp();
    return chat;
  }
  const saying = await guided(1, () => section.getByRole("button", { name: "Start the check" }).click());
  const dropping = await guided(2, () => saying.send());
  await dropping.expectAccessibleStrip("guided");
  const asking = await guided(2, () => dropping.send());
  await expect(asking.editor).toContainText("Known memories");
  await asking.catchesUp();
  await asking.send();
  await expect(section).toContainText("Aforesaid works on claude.ai");
  await expectAccessibleState(page, "check-passed");
  const again = section.getByRole("button", { name: "Check again" });
  await expect(again).toBeEnabled();
  expect(await askEngine(extension, "chats")).toMatchObject({ total: 0 });

  // Claude's own memory could give the right answer, and that proves nothing.
  const second = await guided(1, () => again.click());
  const failing = await guided(2, () => second.send());
  site.nextReply = site.received.at(-1);
  await failing.clickInStrip("will be added");
  await failing.clickInStrip("pretend houseplant is called");
  await expect(failing.editor).not.toContainText("Known memories");
  await failing.catchesUp();
  await failing.send();
  await expect(section.getByRole("listitem")).toContainText(["Passed", "Passed", "Passed", "Failed"]);
  await expect(section).toContainText("sent the question without the memory");
  await section.getByText("Diagnostic for a bug report").click();
  await expect(section.getByRole("textbox")).toHaveValue(/^check: carried.*chat-input/s);
  await expectAccessibleState(page, "check-failed");
  await expect.poll(() => askEngine(extension, "list")).toEqual([]);
});

test("history imported on the first-run page reaches a new chat, and the page does not come back", async ({
  extension,
  site,
}) => {
  site.addChat("Invoice service", ["We decided to use PostgreSQL for the invoice service.", "Good."], {
    at: new Date().toISOString(),
  });
  const chat = await extension.openChat();
  await (await extension.openLibrary()).accountIsBound();
  const page = await openWelcome(extension);
  await page
    .locator("input[type=file]")
    .setInputFiles({ name: "conversations.json", mimeType: "application/json", buffer: Buffer.from(site.export()) });
  await expect(page.getByRole("region", { name: "Import" })).toContainText("1 chat");
  const [opened] = await Promise.all([
    extension.context.waitForEvent("page"),
    page.locator(".report a").first().click(),
  ]);
  await expect(opened.getByRole("main")).toContainText("PostgreSQL");
  await chat.writeUntilOffered("Which database does the invoice service use?", "PostgreSQL");

  await page.locator("input[type=file]").setInputFiles(join(root, "tests/fixtures/files/claude-memories.json"));
  const [review] = await Promise.all([
    extension.context.waitForEvent("page"),
    page.getByRole("link", { name: "Review" }).click(),
  ]);
  await expect(review.getByRole("main", { name: "Review" })).toContainText("bakery in Porto");

  await extension.restart();
  await (await extension.openLibrary()).storedMemory("PostgreSQL");
  expect(extension.context.pages().filter((page) => page.url().includes("welcome"))).toEqual([]);
});

test("a backup is written weekly once the user agrees, the newest three are kept, and a failure shows", async ({
  extension,
}) => {
  const folder = join(await extension.consentTo({ permissions: ["downloads"] }), "Aforesaid");
  const files = () => (existsSync(folder) ? readdirSync(folder).filter((name) => name.endsWith(".jsonl")) : []);
  const contents = () => files().map((name) => readFileSync(join(folder, name), "utf8"));
  const page = await openWelcome(extension);
  const record = () => page.evaluate(async () => (await chrome.storage.local.get("backup")).backup);
  const mayDownload = () => page.evaluate(() => chrome.permissions.contains({ permissions: ["downloads"] }));
  /** Moves the background's clock on, and then uses claude.ai. */
  const useAfter = async (days: number) => {
    await (await extension.serviceWorker()).evaluate((millis) => {
      const then = Date.now() + millis;
      Date.now = () => then;
    }, days * DAY);
    await page.evaluate(() => chrome.runtime.sendMessage({ notice: "state", state: "on" }));
  };
  expect(await mayDownload()).toBe(false);
  await page.getByRole("button", { name: "Back up every week" }).click();
  await expect(page.getByText("once there is something to keep")).toBeVisible();

  const library = await extension.openLibrary();
  expect(files()).toEqual([]);
  await library.addNote(NOTE);
  await expect(page.getByText(/The last was on .*aforesaid-\d{4}-\d\d-\d\d\.jsonl/)).toBeVisible();
  expect(contents()).toEqual([expect.stringContaining(NOTE)]);
  const [first] = files();

  await useAfter(6);
  for (const week of [1, 2, 3]) {
    await library.addNote(`The code word of week ${week} is heron${week}`);
    const before = (await record()).files[0].id;
    await useAfter(week === 1 ? 2 : 8);
    await expect.poll(async () => (await record()).files[0].id).toBe(before + 1);
  }
  await expect.poll(files).toHaveLength(3);
  expect(files()).not.toContain(first);
  expect(contents().filter((content) => content.includes("heron1"))).toHaveLength(3);
  expect(contents().filter((content) => content.includes("heron3"))).toHaveLength(1);

  await page.evaluate(() => chrome.permissions.remove({ permissions: ["downloads"] }));
  await useAfter(8);
  await library.page.getByText("The weekly backup failed.").getByRole("link").click();
  await expect(library.section("Weekly backup").getByRole("alert")).toContainText("no longer allowed");
  await expectAccessibleState(library.page, "backup-failed");
  await library.page.getByRole("button", { name: "Try again" }).click();
  await expect.poll(async () => (await record()).files[0].id).toBe(5);

  await library.page.getByRole("button", { name: "Stop backing up" }).click();
  await expect.poll(mayDownload).toBe(false);
});

test("a store worth keeping asks for a backup, which follows each import and brings the pauses to a new profile", async ({
  extension,
  site,
}) => {
  const folder = join(await extension.consentTo({ permissions: ["downloads"] }), "Aforesaid");
  const contents = () =>
    (existsSync(folder) ? readdirSync(folder) : [])
      .filter((name) => name.endsWith(".jsonl"))
      .map((name) => readFileSync(join(folder, name), "utf8"));
  const chat = await extension.openChatKnowing();
  const library = await extension.openLibrary();
  const reminder = library.page.getByText("only in this browser");
  for (const note of [NOTE, "The boiler is serviced in May", "The spare key is with Okafor", "Choir is on Tuesdays"])
    await library.addNote(note);
  await expect(library.memories).toHaveCount(4);
  await expect(reminder).toHaveCount(0);
  await chat.say("Remember: the office printer is on the third floor");
  await chat.expectStrip().toMatch(/only in this browser.*Back up or sync.*No thanks/);
  await chat.expectAccessibleStrip("backup");
  await expect(reminder).toBeVisible();
  await expectAccessibleState(library.page, "backup-reminder");
  const [paused] = site.chats.keys();
  await extension.command(chat.page, "pause");
  await extension.command(chat.page, "search");
  await chat.clickInStrip("On a shortcut");
  await chat.page.close();

  await library.button("Start backups").click();
  await expect(reminder).toHaveCount(0);
  await expect.poll(contents).toEqual([expect.stringContaining(NOTE)]);
  site.addChat("Birds", ["Tell me about herons", "They wade."], { at: "2026-11-02T09:00:00Z" });
  await library.import(site.export());
  const latest = () => contents().find((content) => content.includes("They wade."));
  await expect.poll(latest).toBeDefined();

  const fresh = await extension.another();
  const restored = await fresh.openLibrary();
  await restored.import(latest(), "backup.jsonl");
  expect(await restored.backup()).toContain(`chat:${paused}`);
  await restored.open("Settings");
  await expect(restored.page.getByRole("radio", { name: "When I press the shortcut" })).toBeChecked();
  await expect(restored.page.getByRole("checkbox", { name: "Untitled" })).toBeChecked();
  await restored.button("No thanks").click();
  await restored.page.reload();
  await expect(restored.page.getByRole("radio", { name: "When I press the shortcut" })).toBeChecked();
  await expect(restored.page.getByText("only in this browser")).toHaveCount(0);
  await fresh.discard();
});

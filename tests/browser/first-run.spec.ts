// The first-run page, and the weekly backup that it offers.

import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expectAccessibleState } from "./support/accessibility.ts";
import { NOTE } from "./support/examples.ts";
import { EXTENSION_ORIGIN, type Extension } from "./support/extension.ts";
import { expect, test } from "./support/fixtures.ts";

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
  await chat.writeUntilOffered("Which database does the invoice service use?", "PostgreSQL");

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
  await library.addNote(NOTE);
  expect(files()).toEqual([]);
  await extension.openChat();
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

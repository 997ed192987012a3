import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { expect } from "@playwright/test";
import { NOTE, parts, QUESTION } from "../browser/support/examples.ts";
import { type Firefox, test } from "./firefox.ts";

const WITH_THE_NOTE = { lines: [expect.stringContaining(NOTE)], text: QUESTION };

async function teach(firefox: Firefox) {
  const chat = await firefox.openChat();
  await chat.page.keyboard.type(`Remember: ${NOTE}`);
  expect(await chat.send()).toBe(`Remember: ${NOTE}`);
  const library = await firefox.openPage("library.html");
  await expect.poll(() => library.evaluate(() => document.body.textContent)).toContain(NOTE);
  await library.close();
}

test("what is said in one chat goes in front of a question after a restart, line breaks intact", async ({
  firefox,
}) => {
  await teach(firefox);
  await firefox.restart();

  const chat = await firefox.openChat();
  await chat.page.keyboard.type("A quick one.");
  await chat.page.keyboard.down("Shift");
  await chat.page.keyboard.press("Enter");
  await chat.page.keyboard.up("Shift");
  await chat.page.keyboard.type(QUESTION);
  await chat.expectStrip().toMatch(/will be added.*PostgreSQL/s);
  expect(parts(await chat.send())).toEqual({ ...WITH_THE_NOTE, text: `A quick one.\n${QUESTION}` });
});

test("a tab that was open through an update has one strip, and its Send button carries the block", async ({
  firefox,
}) => {
  await teach(firefox);
  const chat = await firefox.openChat();
  await chat.page.keyboard.type(QUESTION);
  await chat.expectStrip().toContain(NOTE);
  await chat.page.$eval("aforesaid-strip", (strip) => strip.setAttribute("data-old", ""));

  await firefox.install();
  await chat.page.waitForSelector("aforesaid-strip:not([data-old])");
  await chat.expectStrip().toMatch(/will be added.*PostgreSQL/s);
  expect(await chat.page.$$("aforesaid-strip")).toHaveLength(1);
  expect(parts(await chat.send(() => chat.page.click('[data-testid="chat-input-send"]')))).toEqual(WITH_THE_NOTE);
});

test("an event page that Firefox has unloaded comes back when the prompt box gains focus", async ({ firefox }) => {
  await teach(firefox);
  const chat = await firefox.openChat();
  await chat.page.$eval('[data-testid="chat-input"]', (editor) => editor.blur());
  // A new tab's first calls, and its report to the icon, would rightly start it again.
  await setTimeout(3000);
  await firefox.unloadEventPage();
  await setTimeout(1000);
  expect(await firefox.eventPageState()).toBe("stopped");

  await chat.page.click('[data-testid="chat-input"]');
  await expect.poll(() => firefox.eventPageState()).toBe("running");
  await chat.page.keyboard.type(QUESTION);
  await chat.expectStrip().toMatch(/will be added.*PostgreSQL/s);
  expect(parts(await chat.send())).toEqual(WITH_THE_NOTE);
});

test("the toolbar button opens the sidebar, and the first run imports a file and backs it up", async ({
  firefox,
  site,
}) => {
  await firefox.pressButton();
  await expect.poll(() => firefox.sidebar()).toMatch(/6f1d3c0a.*sidebar-action/);

  site.addChat("Invoices", [NOTE, "Noted."], { at: "2026-11-02T09:00:00Z" });
  const page = await firefox.openPage("welcome.html");
  const expectPage = () => expect.poll(() => page.evaluate(() => document.body.textContent));
  await expectPage().toContain("What it reads");
  await page.evaluate((content) => {
    const [picker, transfer] = [document.querySelector("input[type=file]"), new DataTransfer()];
    transfer.items.add(new File([content], "conversations.json"));
    picker.files = transfer.files;
    picker.dispatchEvent(new Event("change", { bubbles: true }));
  }, site.export());
  await expectPage().toContain("1 chat");

  await page.bringToFront();
  await page.evaluate(() =>
    [...document.querySelectorAll("button")].find((it) => it.textContent.startsWith("Back up")).focus(),
  );
  await page.keyboard.press("Enter");
  await expectPage().toContain("The last was on");
  const folder = join(firefox.profile, "Aforesaid");
  expect(readdirSync(folder).map((name) => readFileSync(join(folder, name), "utf8"))).toEqual([
    expect.stringContaining(NOTE),
  ]);
});

test("the engine stays loaded for longer than Firefox would keep it, and a tab outlasts its restart", async ({
  firefox,
}) => {
  test.skip(!process.env.SOAK, "waits out Firefox's 30 idle seconds");
  await teach(firefox);
  const chat = await firefox.openChat();
  await setTimeout(50_000);
  expect(await firefox.eventPageState()).toBe("running");

  const library = await firefox.openPage("library.html");
  await library.evaluate(async () => (await browser.runtime.getBackgroundPage()).location.reload());
  await library.close();
  await chat.page.bringToFront();
  await chat.page.keyboard.type(QUESTION);
  await chat.expectStrip().toMatch(/will be added.*PostgreSQL/s);
  expect(parts(await chat.send())).toEqual(WITH_THE_NOTE);
});

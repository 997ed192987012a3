// The page as a whole: several tabs, sample data, its settings, and what holds in every view.

import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { root } from "../../tools/lib/run.mjs";
import { NOTE, QUESTION } from "./support/examples.ts";
import { expect, test } from "./support/fixtures.ts";
import { LibraryPage } from "./support/library-page.ts";

test("two tabs show each other's changes", async ({ www, context, address }) => {
  const other = new LibraryPage(await context.newPage());
  await other.page.goto(address);
  await Promise.all([www.addNote(NOTE), other.addNote("I prefer window seats on trains")]);
  for (const tab of [www, other]) await expect(tab.memories).toHaveCount(2);
  await other.forget(NOTE);
  await expect(www.memories).toHaveText([/trains/]);
});

test("sample data stays in a scope of its own, is counted, and can be removed and added again", async ({ www }) => {
  await expect(www.page.getByRole("main")).toContainText("apart from the extension’s memories");
  await www.button("Try sample data").click();
  await www.page.getByRole("link", { name: "Try a prompt on it" }).click();
  await expect(www.page.getByRole("figure")).toContainText("PostgreSQL");
  await expect(www.page.getByRole("figure")).toContainText("Fly.io");
  await www.choose("Scope", "Main");
  await expect(www.page.getByText("Nothing would be added")).toBeVisible();
  await expect(www.section("Near misses")).toHaveCount(0);

  await www.indexed();
  await expect(www.page.locator(".totals")).toContainText(/Memories in use[1-9]\d*Chats6/);
  await expect(www.section("By kind")).toContainText(/Decision[1-9]/);
  await expect(www.section("Storage")).toContainText(/\d MB used/);
  await www.button("Check the store").click();
  await expect(www.section("Storage")).toContainText("All is readable: 6 chats");

  await www.open("Memories");
  await www.button("Remove the sample").click();
  await www.button("Try sample data").click();
  await expect(www.memories.filter({ hasText: "PostgreSQL" })).toBeVisible();

  await www.addNote("My bicycle is a Brompton");
  expect(await www.storedMemory("Brompton")).toMatchObject({ scope: "default" });
  await www.page.getByRole("radio", { name: "Markdown" }).check();
  expect(String((await www.download()).bytes)).not.toMatch(/PostgreSQL|peanuts/);
  await www.open("About me");
  await expect(www.page.getByRole("main")).not.toContainText(/peanuts|British/);
  await www.open("Memories");
  await www.button("Remove the sample").click();
  await expect(www.memories).toHaveText([/Brompton/]);
});

test("settings are kept, and change the block and what is stored", async ({ www, site, consoleErrors }) => {
  site.addChat("Roof", ["The roof needs new slates before winter.", "Get two quotes."], {
    at: new Date().toISOString(),
  });
  site.addChat("Eggs", ["How long do I boil an egg?", "Seven minutes."], { at: "2020-05-06T09:00:00Z" });
  await www.import(site.export());
  await www.addNote(`${NOTE}, says Zoë Marsh`);
  await www.open("Settings");
  await www.page.getByRole("checkbox", { name: "Hide emails" }).click();
  await www.page.getByRole("textbox", { name: "Names to hide" }).fill("Zoë Marsh");
  await expect(www.toast).toHaveText("Saved.");
  await www.page.reload();
  await expect(www.page.getByRole("textbox", { name: "Names to hide" })).toHaveValue("Zoë Marsh");
  await www.choose("Keep the text of chats", "For 90 days");
  await www.press("Erase");
  await www.page.getByText("Advanced").click();
  const threshold = www.page.getByRole("spinbutton", { name: "Threshold" });
  for (const typed of ["0.5", "7"]) {
    await threshold.fill(typed);
    await threshold.blur();
    await expect(www.toast).toHaveText(typed === "7" ? [] : ["Saved."]);
  }
  await expect(threshold).toHaveAccessibleDescription("Not saved: give a number from 0 to 1.");
  await threshold.fill("0.45");
  await www.page.getByRole("spinbutton", { name: "To-do" }).fill("30");
  await www.page.getByRole("textbox", { name: "Address" }).fill(new URL("v1", www.page.url()).href);
  await www.page.getByRole("textbox", { name: "Model name" }).fill("small");
  await www.button("Turn on").click();
  await www.open("Chats");
  await www.chats.getByRole("button").first().click();
  await www.press("Ask the summariser");
  await expect(www.dialog.getByRole("alert")).toContainText(/The summariser gave no usable answer.*404/);
  await www.press("Close");
  await www.open("Settings");
  await www.page.getByText("Advanced").click();
  await www.button("Turn off").click();
  await expect(www.button("Turn on")).toBeVisible();

  await www.page.reload();
  await www.page.getByText("Advanced").click();
  await expect(www.page.getByRole("spinbutton", { name: "Threshold" })).toHaveValue("0.45");
  await expect(www.page.getByRole("spinbutton", { name: "To-do" })).toHaveValue("30");
  await expect(www.section("Model")).toContainText("granite-embedding");
  await www.button("Restore the defaults").first().click();
  await expect(www.page.getByRole("spinbutton", { name: "Threshold" })).toHaveValue("0.6");
  await www.open("Try");
  await www.page.getByRole("textbox", { name: "Your prompt" }).fill(QUESTION);
  await expect(www.page.getByRole("figure")).toContainText("says [USER_NAME]");
  await expect.poll(() => www.backup()).not.toContain("Seven minutes");
  expect(consoleErrors.splice(0).filter((error) => !error.includes("404"))).toEqual([]);
});

test("a pack of the user's own is tried before it takes the model's place", async ({ www, consoleErrors }) => {
  const pack = join(root, "dist/model");
  const manifest = test.info().outputPath("pack.json");
  await writeFile(
    manifest,
    JSON.stringify({ ...JSON.parse(await readFile(join(pack, "pack.json"), "utf8")), name: "my/pack" }),
  );
  const others = [join(pack, "model.onnx")];
  await www.open("Settings");
  await www.page.getByText("Advanced").click();
  await www
    .section("Model")
    .locator("input")
    .setInputFiles([manifest, ...others]);
  await expect(www.page.getByRole("alert")).toContainText(/The model could not be loaded.*weights\.bin/);

  const reloaded = www.page.waitForEvent("load");
  await www
    .section("Model")
    .locator("input")
    .setInputFiles([manifest, ...others, join(pack, "weights.bin")]);
  await reloaded;
  await www.page.getByText("Advanced").click();
  await expect(www.section("Model")).toContainText("my/pack");
  await www.indexed();
  expect(consoleErrors.splice(0).filter((error) => !error.includes("404"))).toEqual([]);
});

test("markup in a memory, a title, a message or a file's name stays text", async ({ www, site }) => {
  const markup = "<img src=x onerror=alert(1)> [a](b)";
  const staysText = async (where) => {
    await expect(where).toContainText(markup);
    await expect(www.page.locator("img, a[href=b]")).toHaveCount(0);
  };
  site.addChat(markup, [`Remember: ${NOTE} ${markup}`, `**Noted** ${markup}`]);
  await www.import(site.export(), `${markup}.json`);
  await staysText(www.section("Import"));
  await www.open("Memories");
  await www.page.getByRole("searchbox").fill("img onerror");
  await expect(www.memories.locator("mark").first()).toBeVisible();
  await staysText(www.memories.locator(".opener"));
  await staysText(www.memories.locator(".source"));
  await www.openMemory(NOTE);
  await staysText(www.section("Where it came from"));
  await www.press("Read the chat");
  await staysText(www.dialog.getByRole("heading").first());
  await expect(www.section("Messages")).toContainText(`**Noted** ${markup}`);
  await www.page.goto(new URL("#prompt", www.page.url()).href);
  await www.page.getByRole("textbox", { name: "Your prompt" }).fill(QUESTION);
  await staysText(www.page.getByRole("figure"));
});

test.describe("in Traditional Chinese, in the dark, on a phone", () => {
  test.use({ locale: "zh-TW", colorScheme: "dark", viewport: { width: 320, height: 640 } });

  test("the page follows the browser, every view fits, and a chosen language is kept", async ({ www, address }) => {
    const { page } = www;
    await www.button("新增記憶").click();
    await page.getByRole("textbox").fill(`網址是 https://example.com/${"a".repeat(200)}`);
    await www.press("新增");
    await expect(page.getByRole("list", { name: "記憶" })).toContainText("你的筆記");
    await expect(page.locator("html")).toHaveAttribute("lang", "zh-Hant");
    await expect(page.locator("html")).toHaveCSS("background-color", "rgb(27, 28, 27)");
    for (const link of await page.getByRole("navigation").getByRole("link").all()) {
      await link.click();
      await expect(link).toHaveAttribute("aria-current", "page");
      expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBeLessThanOrEqual(320);
    }

    await www.choose("語言", "简体中文");
    await page.goto(address);
    await expect(www.button("添加记忆")).toBeVisible();
  });

  test("a Traditional prompt gets a block in Traditional", async ({ www }) => {
    const { page } = www;
    await www.button("新增記憶").click();
    await page.getByRole("textbox").fill("發票系統的資料庫是 PostgreSQL");
    await www.press("新增");
    await expect(www.dialog).toHaveCount(0);
    await page.getByRole("link", { name: "試一試" }).click();
    await page.getByRole("textbox").first().fill("發票系統用的是什麼資料庫？");
    await expect(page.getByRole("figure")).toHaveText(/^\[已知記憶\] 摘自我以前的對話.*PostgreSQL/s);
  });

  test("Back closes a sheet, the selection's bar leaves the last row in sight, and refusals are in Chinese", async ({
    www,
  }) => {
    const { page } = www;
    const go = (name: string) => page.getByRole("navigation").getByRole("link", { name, exact: true }).click();
    const pick = (name: string, text: string) =>
      page.locator("input[type=file]").setInputFiles({ name, mimeType: "", buffer: Buffer.from(text) });
    await go("匯入與匯出");
    await pick("壞.json", "[{");
    await expect(page.getByRole("alert")).toHaveText(/^無法匯入 壞\.json。\s*檔案是空的[^a-z]+$/, {
      useInnerText: true,
    });
    const notes = "貓叫布丁 週四倒垃圾 車位在地下室 妹妹住台南 咖啡不加糖 護照放抽屜 陽台種薄荷 老闆姓林 吉他是二手的";
    await pick(
      "筆記.md",
      notes
        .split(" ")
        .map((note) => `- ${note}`)
        .join("\n"),
    );
    await expect(page.locator(".report")).toContainText("9 則記憶");

    await go("記憶");
    const rows = page.getByRole("list", { name: "記憶" }).getByRole("listitem");
    await rows.first().getByRole("button").click();
    await www.press("編輯");
    await www.dialog.getByRole("textbox").fill(" ");
    await www.press("儲存");
    await expect(www.dialog.getByRole("alert")).toHaveText(/^[^a-z]+請輸入內容。[^a-z]+$/, { useInnerText: true });
    for (const left of [1, 0]) {
      await page.evaluate(() => history.back());
      await expect(page.locator("dialog[open]")).toHaveCount(left);
    }
    await expect(page.getByRole("heading", { level: 1 })).toHaveText("記憶");

    for (const row of [0, 1]) await rows.nth(row).getByRole("checkbox").check();
    const gap = () =>
      page.evaluate(() => {
        scrollTo(0, document.documentElement.scrollHeight);
        const edges = (selector: string) => document.querySelector(selector)?.getBoundingClientRect();
        return edges(".bulk").top - edges("[aria-posinset='9']")?.bottom;
      });
    await expect.poll(gap).toBeGreaterThanOrEqual(0);

    // A sheet that was closed by its button costs no press of Back.
    await rows.last().getByRole("button").click();
    await www.press("關閉");
    await page.evaluate(() => history.back());
    await expect(page.getByRole("heading", { level: 1 })).toHaveText("匯入與匯出");
  });
});

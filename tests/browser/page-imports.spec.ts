// What an import asks, what it says that it did, and how it is taken back.

import { mkdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { expect, test } from "./support/fixtures.ts";

const PROSE = "What is the best way to descale a kettle?\n\nSure! Fill it with vinegar and water, and boil it once.";

test("a stranger's text is previewed, an import is undone, and what was forgotten comes back on request", async ({
  www,
}) => {
  const report = www.section("Import").locator(".report");
  const notes = "- My locker at Quillfeather gym is by the door";
  await www.pick({ "notes.md": notes, "found.txt": PROSE, "cut.json": "[{", "photo.png": "\x89PNG" });
  await expect(report.locator("b").first()).toHaveText("Imported notes.md");
  await expect(report).toContainText(/found\.txt.*somebody else may have written it.*vinegar/s);
  expect(await www.backup()).not.toContain("vinegar");
  await www.button("I wrote this: import it").click();
  await expect(report).toContainText(["Imported notes.md", "Imported found.txt"]);
  await report.last().getByRole("button", { name: "Undo this import" }).click();
  await expect(www.section("Import")).toContainText("has been taken out");
  expect((await www.stored("memory")).map(({ text }) => text)).toEqual([notes.slice(2)]);

  await www.forget("Quillfeather");
  await www.import("- At Quillfeather gym, my locker is the one by the door", "again.md");
  await expect(report).toContainText("since you had forgotten it");
  expect(await www.backup()).not.toContain("Quillfeather");
  await www.button("Import that too").click();
  await expect(report).toContainText("1 memory from notes");
});

test("a folder and a file that are dropped during an import wait their turn, and each is imported once", async ({
  www,
}) => {
  const { page } = www;
  await www.open("Import and export");
  await page.evaluate(() => {
    // An import waits for this lock.
    navigator.locks.request("aforesaid-import", () => new Promise((release) => Object.assign(window, { release })));
  });
  await www.pick({ "first.md": "- The van is insured until June" });
  const folder = test.info().outputPath("garden");
  await mkdir(join(folder, "beds"), { recursive: true });
  await writeFile(join(folder, "shed.md"), "- The shed key is under the blue pot");
  await writeFile(join(folder, "beds/north.md"), "- The north bed has rhubarb");
  const { x, y } = await page.locator(".drop").boundingBox();
  const session = await page.context().newCDPSession(page);
  for (const type of ["dragEnter", "dragOver", "drop"] as const) {
    const data = { items: [], files: [folder], dragOperationsMask: 1 };
    await session.send("Input.dispatchDragEvent", { type, x: x + 20, y: y + 20, data });
  }
  await expect(www.section("Import")).toContainText("Next: garden");
  await page.evaluate(() => release());
  await expect(www.section("Import").locator(".report")).toContainText([
    /Imported first\.md/,
    /Imported garden2 memories/,
  ]);
  await expect(page.getByRole("progressbar", { name: "Importing" })).toHaveCount(0);
  await expect(www.section("Import").locator(".report")).toHaveCount(2);
});

test("pasted chats are named and dated, and a restore counts them and asks about retention", async ({ www }) => {
  const { page } = www;
  const today = await page.evaluate(() => new Date().toLocaleDateString("sv"));
  await www.open("Try");
  for (const [question, day] of [
    ["How do I bleed a radiator?", undefined],
    ["Which glue suits oak?", "2021-03-04"],
  ]) {
    await page.getByRole("textbox", { name: "The conversation" }).fill(`You: ${question}\nClaude: It depends.`);
    if (day) await page.getByLabel("When it took place").fill(day);
    await www.button("Learn from it").click();
    await expect(page.getByRole("textbox", { name: "The conversation" })).toHaveValue("");
  }
  await www.open("Chats");
  await expect(www.chats).toContainText([new RegExp(`bleed a radiator.*${today}`), /glue suits oak.*2021-03-04/]);

  await www.addNote("The stopcock is under the stairs");
  await www.open("Settings");
  await www.choose("Keep the text of chats", "For 90 days");
  await www.press("Erase");
  await expect(www.dialog).toHaveCount(0);
  const backup = await www.backup();
  expect(backup).toContain("How do I bleed a radiator?");
  await www.open("Settings");
  await www.button("Erase everything").click();
  await www.dialog.getByRole("checkbox").check();
  await www.press("Erase");
  await expect(www.toast).toHaveText("Everything was erased.");
  await www.import(backup, "backup.jsonl");
  await expect(www.section("Import")).toContainText("New: 2 chats and 4 messages. 1 memory restored.");
  await www.button("Use that here, and erase older text").click();
  await www.open("Settings");
  await expect(page.getByRole("combobox", { name: "Keep the text of chats" }).locator(":checked")).toHaveText(
    "For 90 days",
  );
});

test("a change that is pasted today retires what was said before", async ({ www }) => {
  const conversation = www.page.getByRole("textbox", { name: "The conversation" });
  await www.open("Try");
  for (const [note, day] of [
    ["The staging port is now 9090", undefined],
    ["The staging port is 8080", "2026-03-04"],
  ]) {
    await conversation.fill(`You: Remember: ${note}\nClaude: Noted.`);
    if (day) await www.page.getByLabel("When it took place").fill(day);
    await www.button("Learn from it").click();
    await expect(conversation).toHaveValue("");
  }
  await www.indexed();
  await www.open("Memories");
  await expect(www.memories).toHaveText([/9090/]);
  await www.choose("Status", "Replaced");
  await expect(www.memories).toHaveText([/8080/]);
});

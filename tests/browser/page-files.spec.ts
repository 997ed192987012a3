// Import and export.

import { BlobWriter, TextReader, ZipWriter } from "@zip.js/zip.js";
import { NOTE } from "./support/examples.ts";
import { expect, test } from "./support/fixtures.ts";

const LONG_CHATS = 1200;

function exportOf(site) {
  site.addChat("Photo resizer", ["Remember: thumbnails are resized by a BullMQ worker", "Noted."], {
    at: "2025-04-02T09:00:00Z",
  });
  site.addChat("旅行计划", ["记住：我对花生过敏", "好的。"], { at: "2025-05-06T09:00:00Z" });
  return site.export();
}

async function zipOf(name: string, text: string) {
  const zip = new ZipWriter(new BlobWriter(), { useWebWorkers: false });
  await zip.add(name, new TextReader(text));
  return Buffer.from(await (await zip.close()).arrayBuffer());
}

/** Presses Cancel, or leaves the page, as soon as the import has stored something. */
function interruptImport(www, how: "cancel" | "leave") {
  return www.page.evaluate((how) => {
    const watcher = new MutationObserver(() => {
      const progress = document.querySelector("progress[aria-label^=Importing]")?.parentElement;
      if (!/\d chats?/.test(progress?.textContent ?? "")) return;
      watcher.disconnect();
      if (how === "cancel") progress.querySelector("button").click();
      else location.replace("about:blank");
    });
    watcher.observe(document.body, { subtree: true, childList: true, characterData: true });
  }, how);
}

test("several files are imported at once, with what was skipped and why, and nothing twice", async ({ www, site }) => {
  const file = exportOf(site);
  await www.pick({
    "export.zip": await zipOf("conversations.json", file),
    "notes.md": `- ${NOTE}`,
    "cut.json": file.slice(0, -40),
  });
  const report = www.section("Import").locator(".report");
  await expect(report).toContainText("New: 2 chats and 4 messages. 1 memory from notes.");
  await expect(report).toContainText("do not say which Project");
  await expect(report.getByRole("definition").filter({ hasText: "cut.json" })).toBeVisible();
  await expect(report.getByRole("term")).toContainText(["Damaged files (1)"]);

  await www.import(file, "again.json");
  await expect(report).toContainText(/again\.json.*Nothing in it is new\./);
  await www.page.reload();
  await www.open("Memories");
  await expect(www.memories).toHaveCount(3);
});

test("a file dropped on any view is imported", async ({ www, site }) => {
  const dataTransfer = await www.page.evaluateHandle((text) => {
    const transfer = new DataTransfer();
    transfer.items.add(new File([text], "dropped.json"));
    return transfer;
  }, exportOf(site));
  await www.page.getByRole("heading", { name: "Memories" }).dispatchEvent("drop", { dataTransfer });
  await expect(www.section("Import")).toContainText("Imported dropped.json");
});

test("an import shows its progress, can be cancelled, and goes on after its page has gone", async ({
  www,
  site,
  address,
}) => {
  for (let chat = 0; chat < LONG_CHATS; chat++)
    site.addChat(`Chat ${chat}`, [`Question ${chat}?`, "An answer. ".repeat(300)]);
  const files = { "long.json": site.export() };
  await interruptImport(www, "cancel");
  await www.pick(files);
  await expect(www.section("Import")).toContainText("You stopped the import of long.json.");

  await interruptImport(www, "leave");
  await www.button("Resume").click();
  await www.page.waitForURL("about:blank");
  await www.page.goto(address);
  await expect(www.page.getByText("An import may not have finished.")).toBeVisible();
  await www.open("Import and export");
  await expect(www.section("Import")).toContainText(/long\.json was at [1-9]\d?%/);
  await www.pick(files);
  await expect(www.section("Import")).toContainText(/New: [\d,]+ chats.*Already here: [1-9]/);
  await expect(www.section("Import")).not.toContainText("was at");
  await www.open("Chats");
  await expect(www.page.getByText("1,200 chats")).toBeVisible();
});

test("a file that cannot be imported says why, and changes nothing", async ({ www, site }) => {
  await www.addNote(NOTE);
  await www.indexed();
  const before = await www.stored("chat");
  const files = [
    ["", /empty/],
    ['{"hello": 1}', /\bno\b/],
    [exportOf(site).slice(0, -40), /cut short|truncated|ends/],
  ] as const;
  for (const [content, cause] of files) {
    await www.import(content);
    await expect(www.page.getByRole("alert")).toContainText("conversations.json could not be imported.");
    await expect(www.page.getByRole("alert").locator("span")).toContainText(cause);
  }
  expect(await www.stored("chat")).toEqual(before);
});

test("an encrypted backup, a wipe and a restore give an identical export", async ({ www, site }) => {
  await www.import(exportOf(site));
  await www.addNote("We decided to use Hugo for the blog");
  await www.addNote(NOTE);
  await www.forget(NOTE);
  await www.openMemory("Hugo");
  await www.press("Pin");
  await www.press("Close");
  await www.open("Settings");
  await www.page.getByRole("checkbox", { name: "Hide emails" }).click();
  await www.indexed();
  const before = await www.backup();

  await www.page.getByRole("checkbox", { name: "Encrypt" }).check();
  await www.page.getByLabel("Passphrase", { exact: true }).fill("correct horse");
  await www.page.getByLabel("The passphrase again").fill("correct house");
  await expect(www.page.locator("input:invalid")).toHaveAccessibleName("The passphrase again");
  await www.page.getByLabel("The passphrase again").fill("correct horse");
  const { name, bytes } = await www.download();
  expect(name).toMatch(/^aforesaid-\d{4}-\d\d-\d\d\.jsonl\.age$/);
  expect(String(bytes)).not.toContain("BullMQ");

  await www.open("Settings");
  await www.button("Erase everything").click();
  await www.dialog.getByRole("checkbox").check();
  await www.press("Erase");
  await expect(www.toast).toHaveText("Everything was erased.");
  expect(await www.stored("chat")).toEqual([]);

  await www.import(bytes, name);
  await www.page.keyboard.type("wrong\n");
  await expect(www.page.getByRole("alert")).toContainText("That is not this file’s passphrase.");
  await www.page.getByLabel("Passphrase", { exact: true }).fill("correct horse");
  await www.page.keyboard.press("Enter");
  await expect(www.section("Import")).toContainText(`Imported ${name}`);
  await www.indexed();
  expect(await www.backup()).toBe(before);
});

test("memories export as Markdown and as dated notes", async ({ www }) => {
  await www.addNote(NOTE);
  await www.open("Import and export");
  for (const [format, ending, line] of [
    ["Markdown", ".md", /^- .*PostgreSQL/m],
    ["Notes for Claude", ".txt", /^\[\d{4}-\d\d-\d\d\] - .*PostgreSQL/m],
  ] as const) {
    await www.page.getByRole("radio", { name: format }).check();
    const { name, bytes } = await www.download();
    expect(name.endsWith(ending)).toBe(true);
    expect(String(bytes)).toMatch(line);
  }
});

test("a backup of the page restores in the extension", async ({ www, extension }) => {
  await www.addNote(NOTE);
  const library = await extension.openLibrary();
  await library.import(await www.backup(), "backup.jsonl");
  await library.open("Memories");
  await expect(library.memories).toContainText([NOTE]);
});

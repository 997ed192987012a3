// What the page says when its store or its model is not as it was left.

import { NOTE } from "./support/examples.ts";
import { expect, test } from "./support/fixtures.ts";
import { LibraryPage } from "./support/library-page.ts";

/** Overwrites the rows whose keys start so, and loads the page again. */
async function damage({ page }: LibraryPage, prefix: string) {
  await page.evaluate(async (prefix) => {
    const opening = indexedDB.open("aforesaid");
    await new Promise((resolve) => opening.addEventListener("success", resolve));
    const transaction = opening.result.transaction("rows", "readwrite");
    const rows = transaction.objectStore("rows").openCursor(IDBKeyRange.bound(prefix, `${prefix}~`));
    rows.onsuccess = () => {
      rows.result?.update(new Uint8Array([1, 2, 3]));
      rows.result?.continue();
    };
    await new Promise((resolve) => transaction.addEventListener("complete", resolve));
  }, prefix);
  await page.reload();
}

test("a damaged index is rebuilt, and unreadable records are removed only when asked", async ({ www, site }) => {
  site.addChat("Invoices", [`Remember: ${NOTE}`, "Noted."]);
  await www.import(site.export());
  await www.indexed();
  await damage(www, "index/");
  await www.open("Memories");
  await expect(www.page.getByText("has been rebuilt. Nothing was lost.")).toBeVisible();
  await expect(www.memories).toContainText([NOTE]);

  await www.indexed();
  await damage(www, "said/");
  await www.button("Check the store").click();
  await expect(www.section("Storage")).toContainText("1 record cannot be read.");
  await expect(www.page.getByText("Some stored records cannot be read.")).toBeVisible();
  await www.button("Remove the unreadable records").click();
  await expect(www.section("Storage")).toContainText("All is readable");
});

test("a store that the browser cleared says so, and works on", async ({ www, context }) => {
  await www.addNote(NOTE);
  await www.indexed();
  const session = await context.newCDPSession(www.page);
  await session.send("Storage.clearDataForOrigin", {
    origin: new URL(www.page.url()).origin,
    storageTypes: "indexeddb",
  });
  await www.addNote("I prefer window seats on trains");
  await expect(www.page.getByText("The browser cleared this store.")).toBeVisible();
  await expect(www.memories).toHaveText([/trains/]);
  await www.button("Close").click();
  await expect(www.page.getByText("The browser cleared this store.")).toHaveCount(0);
});

test("a full store says so, and keeps what was typed", async ({ page, context, address }) => {
  const session = await context.newCDPSession(page);
  const limit = (quotaSize?: number) =>
    session.send("Storage.overrideQuotaForOrigin", { origin: new URL(address).origin, quotaSize });
  await page.goto(address);
  const www = new LibraryPage(page);
  await www.indexed();
  await limit(1);
  await www.open("Memories");
  await www.button("Add a memory").click();
  await page.keyboard.type(`${NOTE}\n`);
  await expect(www.dialog.getByRole("alert")).toContainText("The browser could not store that.");
  await expect(page.getByText("Storage is full")).toBeAttached();
  await limit();
  await www.press("Add");
  await expect(www.memories).toContainText([NOTE]);
  await expect(page.getByText("Storage is full")).toHaveCount(0);
});

test("a download of the model that is cut off is named, and can be tried again", async ({
  page,
  context,
  address,
  consoleErrors,
}) => {
  // Without its manifest the store does not open. Without its weights, it works by keyword.
  let lost = "/model/";
  await context.route("**/model/**", (route) =>
    lost && route.request().url().includes(lost) ? route.abort() : route.continue(),
  );
  await page.goto(address);
  const www = new LibraryPage(page);
  for (const next of ["weights.bin", ""]) {
    await expect(page.getByRole("alert")).toContainText(/The model could not be loaded.*Check the connection/);
    lost = next;
    await Promise.all([page.waitForEvent("load"), www.button("Try again").click()]);
  }
  await www.indexed();
  await expect(page.getByRole("alert")).toHaveCount(0);
  // The browser itself logs each failed request.
  expect(consoleErrors.splice(0).filter((error) => !/net::ERR_|Failed to fetch/.test(error))).toEqual([]);
});

test("a folder with only a backup is new to sync, and its loss is told in every view", async ({ www }) => {
  const { page } = www;
  await www.addNote(NOTE);
  await www.open("Settings");
  await page.evaluate(async () => {
    const folder = await (await navigator.storage.getDirectory()).getDirectoryHandle("Cloud", { create: true });
    await folder.getFileHandle("aforesaid-2026-05-01.jsonl", { create: true });
    window.showDirectoryPicker = async () => folder;
  });
  await www.button("Choose a folder…").click();
  await expect(www.section("Sync")).toContainText("is not in use yet");
  for (const label of ["Passphrase", "Passphrase again"])
    await page.getByLabel(label, { exact: true }).fill("correct horse");
  await www.button("Turn on sync").click();
  await expect(www.button("Sync now")).toBeVisible();

  await page.evaluate(async () => (await navigator.storage.getDirectory()).removeEntry("Cloud", { recursive: true }));
  await www.button("Sync now").click();
  await expect(www.section("Sync").getByRole("alert")).toBeVisible();
  for (const view of ["Memories", "Chats", "Review"] as const) {
    await www.open(view);
    await expect(page.getByText("Sync is not working")).toBeVisible();
  }
});

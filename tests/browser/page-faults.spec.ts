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

test("a missing model is named", async ({ page, context, address, consoleErrors }) => {
  await context.route("**/model/**", (route) => route.fulfill({ status: 404 }));
  await page.goto(address);
  await expect(page.getByRole("alert").first()).toContainText("The model could not be loaded.");
  await page.close();
  // The browser itself logs each 404.
  expect(consoleErrors.splice(0).filter((error) => !error.includes("404"))).toEqual([]);
});

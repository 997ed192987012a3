// Undoing several things in a row, and the questions that come before anything is erased.

import { expect, test } from "./support/fixtures.ts";
import type { LibraryPage } from "./support/library-page.ts";

async function given(www: LibraryPage, calls: [name: string, ...request: unknown[]][]) {
  await www.page.evaluate(async (calls) => {
    const memory = await (await import("./lib/index.js")).open({ model: null });
    for (const [name, ...request] of calls) await memory[name](...request);
    await memory.close();
  }, calls);
}

test("a double click answers one card, and answers and forgettings are undone one after another", async ({ www }) => {
  await given(www, [
    ["propose", "- The team deploys on Tuesdays\n- The cat is called Biscuit\n- The van is due a service"],
    ["remember", "The shed key is blue"],
    ["remember", "Trains leave from platform nine"],
  ]);
  await www.holdUndo();
  await www.open("Review");
  const cards = www.page.getByRole("article");
  await cards.first().getByRole("button", { name: "Dismiss" }).dblclick({ delay: 100 });
  await expect(www.toast).toContainText("Dismissed");
  await expect(cards).toHaveCount(2);

  await www.open("Memories");
  for (const name of ["shed", "Trains"]) {
    await www.page.getByRole("checkbox", { name }).check();
    await www.button("Forget").click();
  }
  for (let step = 0; step < 3; step++) await www.button("Undo").click();
  await expect(www.toast).toHaveText("Undone.");
  expect(await www.backup()).toMatch(/^(?=.*shed)(?=.*Trains)/s);
  await www.open("Review");
  await expect(cards).toHaveCount(3);
});

test("an undone answer leaves a memory as it was, even if Undo comes at once", async ({ www }) => {
  await given(www, [
    ["remember", "The spare tyre is in the loft", { kind: "fact", at: "2014-01-01T09:00:00Z" }],
    ["propose", "- The choir meets on Mondays"],
  ]);
  await www.indexed();
  const before = await www.stored("memory");
  await www.open("Review");
  const focused = www.page.locator("article:focus");
  await expect(focused).toContainText("choir");
  await www.page.keyboard.type("ynu");
  await expect(www.toast).toContainText("Undone. Before that: Confirmed");
  await expect(focused).toContainText("tyre");
  await www.page.keyboard.press("u");
  await expect(focused).toContainText("choir");
  expect(await www.stored("memory")).toEqual(before);
});

test("mentions are erased with one click, and a kept reply is replaced only on request", async ({ www }) => {
  await given(www, [
    ["remember", "I owe money to Brannigar"],
    ["remember", "Brannigar phones on Sundays"],
    ["observe", { id: "c", title: "Small talk", messages: [{ role: "user", text: "Is Brannigar an Irish name?" }] }],
    ["keep", "Address", "1 Old Lane"],
  ]);
  await www.forget("owe money");
  await expect(www.page.locator(".notices")).toContainText(/Is Brannigar an Irish name\?from “Small talk”/);
  await www.button("Erase them all").click();
  await expect(www.button("Erase them all")).toHaveCount(0);
  expect(await www.backup()).not.toContain("Brannigar");

  await www.open("Chats");
  await www.page.getByRole("link", { name: "Kept replies" }).click();
  await www.button("Keep a reply").click();
  await www.dialog.getByRole("textbox", { name: "Name" }).fill("address");
  await www.dialog.getByRole("textbox", { name: "Text" }).fill("2 New Road");
  await expect(www.dialog.locator("input:invalid")).toHaveAccessibleName(/Erase the reply that is kept as “Address”/);
  await www.dialog.getByRole("checkbox").check();
  await www.press("Keep");
  expect(await www.backup()).not.toContain("Old Lane");
});

// Review, with no pointer.

import { expect, test } from "./support/fixtures.ts";

const cardsOf = (www) => www.page.getByRole("article");

async function openReview(www) {
  await www.page.getByRole("navigation").getByRole("link", { name: "Review" }).press("Enter");
  await expect(cardsOf(www).first()).toBeFocused();
}

test("a conflict, pending memories and a stale fact are each settled by keys alone", async ({ www }) => {
  await www.page.evaluate(async () => {
    const memory = await (await import("./lib/index.js")).open({ model: null });
    const { id } = await memory.remember("I prefer tea", { at: "2026-01-01T09:00:00Z" });
    await memory.edit(id, { pinned: true });
    await memory.remember("I no longer prefer tea");
    await memory.remember("The office printer is on the third floor", { kind: "fact", at: "2015-01-01T09:00:00Z" });
    await memory.propose("- The team deploys on Tuesdays\n- The cat is called Biscuit");
    await memory.close();
  });
  await www.page.reload();
  await www.indexed();
  const { keyboard } = www.page;
  const focused = www.page.locator("article:focus");
  await openReview(www);
  await expect(cardsOf(www).getByRole("heading")).toHaveText([
    "Which is right?",
    "Worth remembering?",
    "Worth remembering?",
    "Still true?",
  ]);
  const [left, right] = await Promise.all([0, 1].map((side) => focused.locator(".opener").nth(side).boundingBox()));
  expect(left.y).toBe(right.y);
  const [kept, dropped] = await focused.locator(".opener").allTextContents();

  await keyboard.press("2");
  await expect(www.toast).toContainText("Dismissed 1 memory.");
  await keyboard.press("u");
  await expect(cardsOf(www)).toHaveCount(4);
  await expect(focused).toHaveAccessibleName("Which is right?");
  await keyboard.press("1");

  await expect(focused).toHaveAccessibleName("Worth remembering?");
  const refused = await focused.locator(".opener").textContent();
  await keyboard.press("n");
  await keyboard.press("e");
  await www.dialog.getByRole("textbox").press("Control+a");
  await keyboard.type("The boiler is serviced in May\n");
  await expect(focused).toHaveAccessibleName("Still true?");
  await keyboard.press("y");
  await expect(www.page.getByRole("heading", { name: "Nothing to review" })).toBeVisible();
  await expect(www.page.locator(":focus")).toHaveText("Review");

  await expect
    .poll(async () =>
      Object.fromEntries((await www.stored("memory")).map((memory) => [memory.text, memory.toVerify ?? memory.status])),
    )
    .toEqual({
      [kept]: "active",
      [dropped]: "dismissed",
      [refused]: "dismissed",
      "The boiler is serviced in May": "active",
      "The office printer is on the third floor": "active",
    });
});

test("of many pending memories twenty are asked about, and quick keys answer one each", async ({ www }) => {
  await www.page.evaluate(async () => {
    const memory = await (await import("./lib/index.js")).open({ model: null });
    for (let note = 0; note < 26; note++)
      await memory.propose(`- Note ${note}: the archive box ${note} holds receipts`, { scope: `box-${note}` });
    await memory.close();
  });
  await openReview(www);
  await expect(cardsOf(www)).toHaveCount(20);
  await expect(www.page.getByText("6 more can wait.")).toBeVisible();
  await www.page.keyboard.type("yn".repeat(10));
  await expect(www.page.getByRole("heading", { name: "That will do for now" })).toBeVisible();
  await www.button("Show more").press("Enter");
  await expect(cardsOf(www)).toHaveCount(6);
  await www.open("Memories");
  await expect(www.page.getByText("10 memories")).toBeVisible();
});

test("the check sets stale progress aside, and what it suggests is answered by keys too", async ({ www }) => {
  await www.page.evaluate(async () => {
    const memory = await (await import("./lib/index.js")).open({ model: null });
    await memory.remember("The kitchen tiling is half done", { kind: "progress", at: "2020-01-01T09:00:00Z" });
    const { id } = await memory.remember("I prefer tea", { at: "2026-01-01T09:00:00Z" });
    await memory.edit(id, { pinned: true });
    await memory.remember("I no longer prefer tea");
    for (const day of [1, 2, 3]) {
      const messages = [{ role: "user", text: "I prefer window seats.", at: `2026-03-0${day}T09:00:00Z` }];
      await memory.observe({ id: `chat-${day}`, messages });
    }
    await memory.close();
  });
  await www.page.reload();
  await www.indexed();
  await openReview(www);
  await www.page.keyboard.press("b");
  await expect(www.toast).toContainText("Confirmed 2 memories.");
  await www.button("Check now").press("Enter");
  await expect(www.section("Weekly check")).toContainText(/Checked: \d set aside/);
  await expect(cardsOf(www).getByRole("heading")).toHaveText(["Useful in every chat?"]);
  await www.page.keyboard.press("Shift+Tab");
  await www.page.keyboard.press("y");
  await expect(www.toast).toContainText("Saved.");
  await expect(cardsOf(www)).toHaveCount(0);
  expect(await www.storedMemory("tiling")).toMatchObject({ tier: "temporary" });

  const { id } = await www.storedMemory("window");
  await www.page.goto(new URL(`#memories/${id}`, www.page.url()).href);
  await expect(www.dialog.locator(".small-print")).toContainText("About me");
});

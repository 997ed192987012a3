// What axe finds in each view and dialog, in both themes.

import AxeBuilder from "@axe-core/playwright";
import { expect, test } from "./support/fixtures.ts";

test("axe finds nothing in any view or dialog", async ({ www }) => {
  const { page } = www;
  const found: string[] = [];

  /** Only colours differ between the themes, so the other rules run once. */
  async function scan(where: string) {
    for (const colorScheme of ["dark", "light"] as const) {
      await page.emulateMedia({ colorScheme, reducedMotion: "reduce" });
      // The page has no frames, which is all that the slower mode is for.
      const axe = new AxeBuilder({ page }).setLegacyMode();
      const { violations } = await (colorScheme === "dark" ? axe.withRules("color-contrast") : axe).analyze();
      for (const { id, nodes } of violations) found.push(`${where}, ${colorScheme}: ${id} at ${nodes[0].html}`);
    }
  }

  async function scanDialog(button: string, within = page.getByRole("main")) {
    const before = await page.getByRole("dialog").count();
    await within.getByRole("button", { name: button, exact: true }).last().click();
    await expect(page.getByRole("dialog")).toHaveCount(before + 1);
    await scan(button);
    await page.keyboard.press("Escape");
    await expect(page.getByRole("dialog")).toHaveCount(before);
  }

  await expect(www.button("Try sample data")).toBeVisible();
  await scan("Welcome");
  await www.button("Try sample data").click();
  await expect(page.getByText("made-up sample data")).toBeVisible();
  await www.indexed();
  await scan("Overview");

  await www.open("About me");
  await expect(www.section("Choose your profile")).toBeVisible();
  await scan("About me");

  await www.open("Memories");
  await page.getByRole("searchbox").fill("booking");
  await expect(page.locator("mark").first()).toBeVisible();
  for (const row of [0, 1]) await www.memories.nth(row).getByRole("checkbox").check();
  await scan("Memories");
  for (const button of ["Add a memory", "Move", "Merge"]) await scanDialog(button);
  await www.openMemory("Fly.io");
  await www.press("Pin");
  await expect(www.toast).toBeVisible();
  await scan("A memory");
  await scanDialog("Edit", www.dialog);
  await www.press("Read the chat");
  await expect(www.section("Messages").getByRole("listitem").first()).toBeVisible();
  await scan("A chat");
  for (const button of ["Keep", "Brief for a new chat"]) await scanDialog(button, www.dialog);
  await page.keyboard.press("Escape");
  await www.press("Close");

  await page.evaluate(async () => {
    const memory = await (await import("./lib/index.js")).open({ model: null });
    await memory.propose("- The studio closes in August", { scope: (await memory.scopes())[0] });
    await memory.close();
  });
  await www.open("Review");
  await expect(page.getByRole("article").first()).toBeFocused();
  await scan("Review");
  await www.open("Try");
  await expect(page.getByRole("figure")).toBeVisible();
  await scan("Try");

  await page.setViewportSize({ width: 360, height: 720 });
  await www.open("Chats");
  await expect(www.chats).toHaveCount(6);
  await scan("Chats");
  await www.pick({ "notes.md": "- The kiln is fired on Sundays", "cut.json": "[{" });
  await expect(page.locator(".report")).toBeVisible();
  await page.getByRole("checkbox", { name: "Encrypt" }).check();
  await scan("Import and export");
  await www.import("");
  await scan("A failed import");
  await www.open("Settings");
  await page.getByText("Advanced").click();
  await scan("Settings");
  for (const button of ["Rename", "Forget", "Erase everything"]) await scanDialog(button);
  await www.choose("Keep the text of chats", "Not at all");
  await scan("Retention");

  expect(found).toEqual([]);
});

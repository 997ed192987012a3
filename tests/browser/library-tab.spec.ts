// The library in the extension, where every call crosses to the one engine.

import { Site } from "../stand-in/site.ts";
import { NOTE } from "./support/examples.ts";
import { expect, test } from "./support/fixtures.ts";
import { startRecorder } from "./support/recorder.ts";

function exportOf(chats: number, name: string) {
  const site = new Site();
  for (let index = 0; index < chats; index++)
    site.addChat(`${name} ${index}`, [`Hello ${index}`, "Hello."], { at: "2026-03-01T10:00:00Z" });
  return site.export();
}

test("a change in one tab shows in another, even after the engine has restarted", async ({ extension }) => {
  const [watcher, writer] = [await extension.openLibrary(), await extension.openLibrary()];
  await expect(watcher.page.getByText("No memories yet")).toBeVisible();
  await extension.killEngine();
  await writer.addNote(NOTE);
  await expect(watcher.memories).toContainText([NOTE]);
});

test("an import of several files shows its progress, can be cancelled, and outlasts the engine", async ({
  extension,
}) => {
  const library = await extension.openLibrary();
  await library.open("Import and export");
  const section = library.section("Import");
  let resume = await extension.stallEngine();
  await library.pick({ "first.json": exportOf(3, "First"), "second.json": exportOf(2, "Second") });
  await section.getByRole("button", { name: "Cancel" }).click();
  await resume();
  await expect(section.getByRole("button", { name: "Resume" })).toBeVisible();

  await library.page.evaluate(() => {
    self.shares = new Set();
    const note = () => shares.add(document.querySelector("progress[aria-label^=Importing]")?.value ?? 0);
    new MutationObserver(note).observe(document, { subtree: true, attributes: true });
  });
  resume = await extension.stallEngine();
  await section.getByRole("button", { name: "Resume" }).click();
  await expect(section.getByRole("button", { name: "Cancel" })).toBeVisible();
  await extension.killEngine();
  await resume();
  await expect(section.locator(".report")).toContainText("5 chats");
  expect(await library.page.evaluate(() => Math.max(...shares))).toBeGreaterThan(0);
});

test("a summariser on this computer is reached once it is allowed, and another address is refused", async ({
  extension,
  site,
}) => {
  const model = await startRecorder();
  await extension.consentTo({ origins: ["http://127.0.0.1/*"] });
  const library = await extension.openLibrary();
  const origins = () => library.page.evaluate(async () => (await chrome.permissions.getAll()).origins.sort());
  const name = async (url: string) => {
    await library.page.getByLabel("Address").fill(url);
    await library.page.getByLabel("Model name").fill("small");
    await library.button("Turn on").click();
  };
  await library.open("Settings");
  await library.page.getByText("Advanced").click();
  await name(`http://127.0.0.1:${model.port}/api`);
  await expect(library.section("Summariser").getByRole("alert")).toContainText("only a model on this computer");
  expect(await origins()).toEqual(["https://claude.ai/*"]);

  await name(`http://127.0.0.1:${model.port}/v1`);
  await expect(library.button("Turn off")).toBeVisible();
  expect(await origins()).toEqual(["http://127.0.0.1/*", "https://claude.ai/*"]);
  const steps = Array.from({ length: 44 }, (_, index) => `What is step ${index}?`);
  await extension.openChat(`/chat/${site.addChat("Steps", steps, { at: new Date().toISOString() }).id}`);
  await expect.poll(() => model.requests).toContain("/v1/chat/completions");
  // The server refuses, which this engine's console records.
  for (const page of extension.context.pages().slice(1)) await page.close();
  await extension.killEngine();
  model.close();
});

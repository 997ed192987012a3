import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { expect } from "@playwright/test";
import { Computer } from "../browser/support/computer.ts";
import { NOTE, parts, QUESTION } from "../browser/support/examples.ts";
import { test } from "./firefox.ts";

test("through the host, Firefox syncs with another device both ways", async ({ firefox }) => {
  const [here, there] = [new Computer(firefox.profile), new Computer(join(firefox.profile, "elsewhere"))];
  const folder = join(firefox.profile, "Memories");
  mkdirSync(folder);
  there.run("remember", NOTE);
  there.run("sync", folder);
  here.run("connect", "--browser", "firefox");
  here.run("sync", folder);

  const first = await firefox.openChat();
  await first.page.keyboard.type("Remember: I live in Ghent");
  await first.send();
  const settings = await firefox.openPage("library.html#settings");
  const sharing = "::-p-xpath(//label[contains(., 'Share with this computer')]/input)";
  await (await settings.waitForSelector(sharing)).click();
  await expect.poll(() => settings.evaluate(() => document.body.textContent)).toContain("Last change exchanged");
  const { data_collection: allowed } = await settings.evaluate(() => chrome.permissions.getAll());
  expect(allowed).toEqual(expect.arrayContaining(["personalCommunications", "websiteContent"]));
  await settings.close();

  const chat = await firefox.openChat();
  await chat.page.keyboard.type(QUESTION);
  await chat.expectStrip().toContain(NOTE);
  expect(parts(await chat.send())).toEqual({ lines: [expect.stringContaining(NOTE)], text: QUESTION });
  await expect.poll(() => there.run("list"), { timeout: 90_000 }).toContain("I live in Ghent");
});

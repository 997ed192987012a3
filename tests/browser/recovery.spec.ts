// Whatever happens to the engine or to the extension, the tab carries on and no turn is lost.

import { Debuggee } from "./support/debuggee.ts";
import { NOTE, parts, QUESTION } from "./support/examples.ts";
import type { Extension } from "./support/extension.ts";
import { expect, test } from "./support/fixtures.ts";

test.describe.configure({ retries: 0 });

const WITH_THE_NOTE = { lines: [expect.stringContaining(NOTE)], text: QUESTION };
const TURN = "The launch moved to the ninth of May";

async function expectTurnSaved(extension: Extension, site) {
  const { messages } = await (await extension.openLibrary()).storedChat([...site.chats.keys()][0], 2);
  expect(messages[0].text).toBe(TURN);
}

/** Has the engine's worker run `fault` as it first hands the save of `TURN` to the core. */
async function plantInSave(extension: Extension, fault: string) {
  const worker = await extension.engineWorker();
  await worker.evaluate(`{
    const { charCodeAt } = String.prototype;
    String.prototype.charCodeAt = function (index) {
      if (index === 0 && this.includes('"observe"') && this.includes("${TURN}")) {
        String.prototype.charCodeAt = charCodeAt;
        ${fault};
      }
      return charCodeAt.call(this, index);
    };
  }`);
  return worker;
}

/** The worker stops in the middle of saving `TURN`, having committed nothing. */
async function stallOnSave(extension: Extension) {
  const worker = await plantInSave(extension, "debugger");
  await worker.send("Debugger.enable");
  return { stalled: worker.next("Debugger.paused") };
}

test("one engine serves every tab, and outlives the service worker", async ({ extension, site }) => {
  const first = await extension.openChatKnowing(NOTE);
  const worker = await extension.engineWorker();
  await worker.evaluate("self.isTheFirst = true");
  await first.writeUntilOffered(QUESTION, NOTE);
  await extension.stopServiceWorker();

  const second = await extension.openChat();
  await second.writeUntilOffered(QUESTION, NOTE);
  await second.send();
  expect(parts(site.received[0])).toEqual(WITH_THE_NOTE);
  expect(await worker.evaluate("self.isTheFirst")).toBe(true);
  expect([...first.page.workers(), ...second.page.workers()]).toEqual([]);
});

test("an engine that is killed while it saves a turn starts again, and saves it", async ({ extension, site }) => {
  const chat = await extension.openChatKnowing(NOTE);
  const { stalled } = await stallOnSave(extension);
  await chat.say(TURN);
  await stalled;
  // The turn is then no longer on the page, to be read a second time.
  await chat.follow("New chat");
  await extension.killEngine();

  await chat.writeUntilOffered(QUESTION, NOTE);
  await chat.send();
  expect(parts(site.received[1])).toEqual(WITH_THE_NOTE);
  await expectTurnSaved(extension, site);
});

test("a turn that meets a crash of the worker is saved by the next worker", async ({ extension, site }) => {
  const chat = await extension.openChatKnowing(NOTE);
  const worker = await plantInSave(extension, 'throw new WebAssembly.RuntimeError("unreachable")');
  const crashed = worker.next("gone");
  await chat.say(TURN);
  await chat.follow("New chat");
  await crashed;
  await expectTurnSaved(extension, site);
});

test("a worker that hangs is replaced, and its turn is saved", async ({ extension, site }) => {
  const chat = await extension.openChatKnowing(NOTE);
  const { stalled } = await stallOnSave(extension);
  // The host's patience is a minute. Here it runs out when the test says so.
  const host = await Debuggee.at(extension.context, "/offscreen.html");
  await host.evaluate(`{
    self.watches = new Set();
    self.setInterval = (expire) => (watches.add(expire), expire);
    self.clearInterval = (expire) => watches.delete(expire);
  }`);
  await chat.say(TURN);
  await stalled;
  await chat.follow("New chat");
  const replaced = host.next("gone");
  await host.evaluate("watches.forEach((expire) => expire())");
  await replaced;
  await expectTurnSaved(extension, site);
});

test("a tab that closes while there is no engine leaves its turn with the background", async ({ extension, site }) => {
  const chat = await extension.openChatKnowing(NOTE);
  const release = site.hold("reply-ends");
  await chat.write(TURN);
  await Promise.all([chat.page.waitForRequest("**/reply-ends"), chat.page.keyboard.press("Enter")]);
  // The engine cannot start until the tab has gone.
  const background = await extension.serviceWorker();
  await background.evaluate(async () => {
    const { createDocument, closeDocument } = chrome.offscreen;
    const tabClosed = new Promise((resolve) => chrome.tabs.onRemoved.addListener(resolve));
    chrome.offscreen.createDocument = (options) => tabClosed.then(() => createDocument(options));
    await closeDocument();
  });
  release();
  await expect(chat.page.getByTestId("chat-input-send")).toBeVisible();
  await chat.page.close({ runBeforeUnload: true });
  await expectTurnSaved(extension, site);
});

test("after an update, an open tab saves the turn that was under way and carries on", async ({ extension, site }) => {
  const chat = await extension.openChatKnowing(NOTE);
  const { stalled } = await stallOnSave(extension);
  await chat.say(TURN);
  await stalled;
  await extension.update();
  await expectTurnSaved(extension, site);

  await chat.page.bringToFront();
  await chat.writeUntilOffered(QUESTION, NOTE);
  await expect(chat.page.locator("aforesaid-strip")).toHaveCount(1);
  await chat.send();
  expect(parts(site.received[1])).toEqual(WITH_THE_NOTE);
});

test("once the extension is turned off, an open tab sends messages untouched and says why", async ({
  extension,
  site,
}) => {
  const chat = await extension.openChatKnowing(NOTE);
  await chat.writeUntilOffered(QUESTION, NOTE);
  await extension.turnOff();
  await chat.page.keyboard.type("?");
  await chat.expectStrip().toContain("Reload this tab");
  await chat.send();
  expect(site.received).toEqual([`${QUESTION}?`]);
});

// The user's message is sacred: never lost, altered, doubled, held back, or sent when the page would not have sent it.

import { NOTE, parts, QUESTION, STANDING_NOTE } from "./support/examples.ts";
import { expect, test } from "./support/fixtures.ts";

const LINES = [expect.stringContaining(NOTE)];

test("the Send button carries the block, and so does Enter straight after typing", async ({ extension, site }) => {
  const chat = await extension.openChatKnowing(NOTE);
  await chat.writeUntilOffered(QUESTION, NOTE);
  await chat.send(() => chat.page.getByTestId("chat-input-send").click());
  expect(parts(site.received[0])).toEqual({ lines: LINES, text: QUESTION });

  await chat.follow("New chat");
  await chat.writeUntilOffered(QUESTION, NOTE);
  // With no answer for the last keystrokes, the one for the nearly identical draft goes.
  const resume = await extension.stallEngine();
  await chat.page.keyboard.type(" Thanks");
  await chat.send();
  await resume();
  expect(parts(site.received[1])).toEqual({ lines: LINES, text: `${QUESTION} Thanks` });
});

test("a send does not wait for the engine, nor carry what was found for another draft", async ({ extension, site }) => {
  const chat = await extension.openChatKnowing(NOTE);
  await chat.writeUntilOffered(QUESTION, NOTE);
  const resume = await extension.stallEngine();
  await chat.write("Write a limerick about a heron");
  await chat.expectStrip().toContain("Checking your memories");
  await chat.send();
  await resume();
  expect(site.received).toEqual(["Write a limerick about a heron"]);
});

test("an empty draft gets no block, and a second Enter sends nothing", async ({ extension, site }) => {
  const chat = await extension.openChatKnowing(NOTE, STANDING_NOTE);
  await chat.writeUntilOffered(QUESTION, NOTE);
  await chat.write(" ");
  await chat.page.keyboard.press("Enter");
  await chat.writeUntilOffered(QUESTION, NOTE);
  await chat.send(async () => {
    await chat.page.keyboard.press("Enter");
    await chat.page.keyboard.press("Enter");
  });
  await chat.page.keyboard.press("Enter");
  await expect(chat.editor).toHaveText("");
  expect(site.received.map((message) => parts(message).text)).toEqual([QUESTION]);
});

test("Shift+Enter and an input method's Enter never see the block", async ({ extension, site }) => {
  const chat = await extension.openChatKnowing(NOTE);
  await chat.writeUntilOffered(QUESTION, NOTE);
  const seen = await chat.editor.evaluateHandle((editor) => {
    const drafts = [];
    document.addEventListener("keydown", () => drafts.push(editor.textContent), true);
    return drafts;
  });
  await chat.page.keyboard.press("Shift+Enter");
  const session = await extension.context.newCDPSession(chat.page);
  await session.send("Input.imeSetComposition", { text: "xiexie", selectionStart: 6, selectionEnd: 6 });
  await session.send("Input.dispatchKeyEvent", { type: "rawKeyDown", key: "Enter", windowsVirtualKeyCode: 229 });
  await session.send("Input.insertText", { text: "xiexie" });
  expect(await seen.jsonValue()).toEqual([QUESTION, QUESTION, `${QUESTION}xiexie`]);
  expect(site.received).toEqual([]);

  await chat.expectStrip().toContain("will be added");
  await chat.send();
  expect(parts(site.received[0])).toEqual({ lines: LINES, text: `${QUESTION}\nxiexie` });
});

for (const exposeEditor of [true, false]) {
  const way = exposeEditor ? "through the editor" : "when the page hides its editor";

  test(`where Enter makes a new line, the block is taken back, ${way}`, async ({ extension, site }) => {
    site.options.exposeEditor = exposeEditor;
    const chat = await extension.openChatKnowing(NOTE);
    await chat.page.setViewportSize({ width: 420, height: 700 });
    await chat.writeUntilOffered(QUESTION, NOTE);
    await chat.page.keyboard.press("Enter");
    await chat.page.keyboard.type("Why?");
    await expect(chat.editor.locator("p")).toHaveText([QUESTION, "Why?"]);
    expect(site.received).toEqual([]);

    await chat.expectStrip().toContain("will be added");
    await chat.send(() => chat.page.getByTestId("chat-input-send").click());
    expect(parts(site.received[0])).toEqual({ lines: LINES, text: `${QUESTION}\nWhy?` });
  });

  test(`a draft that opens with a list, quote, heading or code stays whole, ${way}`, async ({ extension, site }) => {
    site.options.exposeEditor = exposeEditor;
    const chat = await extension.openChatKnowing(NOTE);
    for (const mark of ["- ", "> ", "## ", "``` "]) {
      await chat.goto("/new");
      await chat.page.keyboard.type(mark);
      await chat.page.keyboard.insertText("SELECT 1");
      await chat.editor.evaluate((editor, question) => {
        editor.appendChild(document.createElement("p")).append(question);
      }, QUESTION);
      await chat.expectStrip().toContain("will be added");
      await chat.send();
      const opening = mark === "``` " ? "```\nSELECT 1\n```" : `${mark}SELECT 1`;
      expect(parts(site.received.at(-1))).toEqual({ lines: LINES, text: `${opening}\n${QUESTION}` });
    }
  });
}

test("undo does not bring the block back", async ({ extension }) => {
  const chat = await extension.openChatKnowing(NOTE);
  await chat.writeUntilOffered(QUESTION, NOTE);
  await chat.send();
  await chat.page.keyboard.press("ControlOrMeta+z");
  await expect(chat.editor).not.toContainText("Known memories");
});

test("a message that the page gives back is not given a second block", async ({ extension, site }) => {
  const chat = await extension.openChatKnowing(NOTE);
  await chat.say("Hello");
  await chat.writeUntilOffered(QUESTION, NOTE);
  site.refusesMessages = true;
  await chat.page.keyboard.press("Enter");
  await expect(chat.editor).toContainText("Known memories");
  site.refusesMessages = false;
  await chat.expectStrip().toBe("");
  await chat.send();
  expect(parts(site.received[1])).toEqual({ lines: LINES, text: QUESTION });
});

test("a slash command stays a command", async ({ extension, site }) => {
  const chat = await extension.openChatKnowing(NOTE);
  await chat.writeUntilOffered(QUESTION, NOTE);
  await chat.say(`/${QUESTION}`);
  expect(site.received).toEqual([`/${QUESTION}`]);
});

test("a killed engine starts again by itself", async ({ extension, site }) => {
  const chat = await extension.openChatKnowing(NOTE);
  await extension.killEngine();
  await chat.writeUntilOffered(QUESTION, NOTE);
  await chat.send();
  expect(parts(site.received[0])).toEqual({ lines: LINES, text: QUESTION });
});

test("after an update, an open tab sends messages untouched and says why", async ({ extension, site }) => {
  const chat = await extension.openChatKnowing(NOTE);
  await chat.writeUntilOffered(QUESTION, NOTE);
  const worker = await extension.serviceWorker();
  await Promise.all([
    worker.waitForEvent("close"),
    worker.evaluate(() => void setTimeout(() => chrome.runtime.reload())),
  ]);
  await chat.page.keyboard.type("?");
  await chat.expectStrip().toContain("Reload this tab");
  await chat.send();
  expect(site.received).toEqual([`${QUESTION}?`]);
});

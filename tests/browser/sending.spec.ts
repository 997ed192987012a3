// The user's message is sacred: never lost, altered, doubled, held back, or sent when the page would not have sent it.

import { NOTE, parts, QUESTION, STANDING_NOTE } from "./support/examples.ts";
import { expect, test } from "./support/fixtures.ts";

test.describe.configure({ retries: 0 });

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

test("a memory does not count as sent if its message failed", async ({ extension, site }) => {
  const chat = await extension.openChatKnowing(NOTE);
  await chat.say("Hello");
  await chat.writeUntilOffered(QUESTION, NOTE);
  site.refusesMessages = true;
  await chat.page.keyboard.press("Enter");
  await expect(chat.editor).toContainText("Known memories");
  await chat.writeUntilOffered(QUESTION, NOTE);
});

test("a slash command stays a command", async ({ extension, site }) => {
  const chat = await extension.openChatKnowing(NOTE);
  await chat.writeUntilOffered(QUESTION, NOTE);
  await chat.say(`/${QUESTION}`);
  expect(site.received).toEqual([`/${QUESTION}`]);
});

test("Enter in the slash menu picks from it, and undo then knows nothing of the block", async ({ extension, site }) => {
  const chat = await extension.openChatKnowing(NOTE);
  await chat.writeUntilOffered(`${QUESTION} /rev`, NOTE);
  await chat.page.keyboard.press("Enter");
  await expect(chat.editor).toHaveText(`${QUESTION} /review `);
  for (const key of ["z", "z", "Shift+z", "Shift+z"]) {
    await chat.page.keyboard.press(`ControlOrMeta+${key}`);
    expect(await chat.editor.textContent()).not.toContain("Known memories");
  }
  expect(site.received).toEqual([]);
});

test("what came too late for a message is offered for the next, whatever that says", async ({ extension, site }) => {
  const chat = await extension.openChatKnowing(NOTE);
  await chat.writeUntilOffered(QUESTION, NOTE);
  await chat.editor.clear();
  const resume = await extension.stallEngine();
  await chat.send(async () => {
    await chat.paste(QUESTION);
    await chat.page.keyboard.press("Enter");
  });
  await resume();
  await chat.expectStrip().toContain("1 memory missed that message");
  await chat.writeUntilOffered("Go on, please", `Missed your last message${NOTE}`);
  await chat.send();
  expect(site.received[0]).toBe(QUESTION);
  expect(parts(site.received[1])).toEqual({ lines: LINES, text: "Go on, please" });
  await chat.say("Thanks");
  expect(site.received[2]).toBe("Thanks");
});

for (const exposeEditor of [true, false]) {
  const way = exposeEditor ? "through the editor" : "when the page hides its editor";

  test(`once the page has left a block out, the next stands in the box while the user types, ${way}`, async ({
    extension,
    site,
  }) => {
    Object.assign(site.options, { copiesDraftLate: true, exposeEditor });
    const chat = await extension.openChatKnowing(NOTE);
    const { editor, page } = chat;
    const send = () => chat.catchesUp().then(() => chat.send());
    await chat.writeUntilOffered(QUESTION, NOTE);
    await send();
    await chat.expectStrip().toContain("they go into the box while you type");
    await chat.writeUntilOffered("Go on, please", `Missed your last message${NOTE}`);
    await expect(editor).toContainText(NOTE);
    await chat.expectAccessibleStrip("placed-early");
    await send();
    expect(site.received[0]).toBe(QUESTION);
    expect(parts(site.received[1])).toEqual({ lines: LINES, text: "Go on, please" });

    // It holds after a reload. The box follows the strip, and the caret stays where the user put it.
    await chat.goto("/new");
    await chat.writeUntilOffered(QUESTION, NOTE);
    await expect(editor).toContainText(NOTE);
    await page.keyboard.press("ArrowLeft");
    await chat.clickInStrip(NOTE);
    await expect(editor).toHaveText(QUESTION);
    await chat.clickInStrip(NOTE);
    await expect(editor).toContainText(NOTE);
    await page.keyboard.type(" now");
    await send();
    expect(parts(site.received[2])).toEqual({ lines: LINES, text: QUESTION.replace("?", " now?") });

    // Undo gets past the block, and the block leaves with the last of the draft.
    await chat.goto("/new");
    await chat.write(QUESTION);
    await expect(editor).toContainText(NOTE);
    for (let step = 0; step < 3; step++) await page.keyboard.press("ControlOrMeta+z").then(() => chat.catchesUp());
    await expect(editor).not.toContainText(QUESTION);
    await chat.write(QUESTION);
    await expect(editor).toContainText(NOTE);
    await page.keyboard.press("Shift+Home");
    await page.keyboard.press("Backspace");
    await expect(editor).toHaveText("");

    // Nor does it stay in a pause, or on a page that is not read.
    await chat.write(QUESTION);
    for (const isPaused of [true, false]) {
      await expect(editor).toContainText(isPaused ? NOTE : QUESTION);
      await extension.command(page, "pause");
      if (isPaused) await expect(editor).toHaveText(QUESTION);
    }
    await expect(editor).toContainText(NOTE);
    await page.evaluate(() => history.pushState(null, "", "/new?incognito"));
    await expect(editor).toHaveText(QUESTION);
    expect(site.received).toHaveLength(3);

    // Another version of the site is tried afresh.
    Object.assign(site, { version: 2 }).options.copiesDraftLate = false;
    await chat.goto("/new");
    await chat.writeUntilOffered(QUESTION, NOTE);
    await chat.catchesUp();
    await expect(editor).toHaveText(QUESTION);
    await send();
    expect(parts(site.received[3])).toEqual({ lines: LINES, text: QUESTION });
  });
}

test("a paste is recalled for before the page has taken it in", async ({ extension, site }) => {
  const chat = await extension.openChatKnowing(NOTE);
  // Any later change of the store would rightly have the draft asked about again.
  await (await extension.openLibrary()).indexed();
  await chat.page.bringToFront();
  await chat.writeUntilOffered(QUESTION, NOTE);
  await chat.write("Hm");
  await chat.expectStrip().toBe("");
  // With the paste kept from the editor, only the early question can find the note.
  await chat.page.evaluate(() => {
    const swallow = (event) => [event.preventDefault(), event.stopPropagation()];
    document.addEventListener("paste", swallow, { capture: true, once: true });
  });
  await chat.paste(`. ${QUESTION}`);
  await chat.expectStrip().toContain(NOTE);
  const resume = await extension.stallEngine();
  await chat.paste(`. ${QUESTION}`);
  await chat.send();
  await resume();
  expect(parts(site.received[0])).toEqual({ lines: LINES, text: `Hm. ${QUESTION}` });
});

test("an attachment with no text goes without a block", async ({ extension, site }) => {
  site.options.longestPaste = 100;
  const chat = await extension.openChatKnowing(NOTE, STANDING_NOTE);
  await chat.writeUntilOffered(QUESTION, NOTE);
  await chat.editor.clear();
  await chat.paste(QUESTION.repeat(5));
  await expect(chat.page.getByTestId("file-thumbnail")).toBeVisible();
  await chat.send();
  expect(site.received).toEqual([""]);
});

test("the block keeps its lines in an editor that flattens breaks and is made anew", async ({ extension, site }) => {
  Object.assign(site.options, { flattensBreaks: true, remountsEditor: true });
  const chat = await extension.openChatKnowing(NOTE);
  await chat.say("Hello");
  await chat.writeUntilOffered(QUESTION, NOTE);
  await chat.send(() => chat.sendButton.dblclick());
  expect(site.received.slice(1).map(parts)).toEqual([{ lines: LINES, text: QUESTION }]);
});

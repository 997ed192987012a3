// The side panel, the toolbar icon, the shortcuts and the context menu.

import { expectAccessibleState } from "./support/accessibility.ts";
import { ChatPage } from "./support/chat-page.ts";
import { Debuggee } from "./support/debuggee.ts";
import { NOTE, QUESTION } from "./support/examples.ts";
import { expect, test } from "./support/fixtures.ts";
import { askEngine } from "./support/tab.ts";

const DECISION = "We decided to use PostgreSQL for the invoice service.";
const ICON = { on: /^\|Aforesaid: open/, paused: /^II\|Aforesaid is paused/, broken: /^!\|Aforesaid is not working/ };

test("the toolbar button is set to open the real side panel, which follows the tab beside it", async ({
  extension,
  site,
}) => {
  const background = await extension.serviceWorker();
  expect(await background.evaluate(() => chrome.sidePanel.getPanelBehavior())).toEqual({
    openPanelOnActionClick: true,
  });
  const { page } = await extension.openLibrary();
  await page.evaluate(async () => chrome.sidePanel.open({ windowId: (await chrome.windows.getCurrent()).id }));
  await expect.poll(() => Debuggee.at(extension.context, "/panel.html")).toBeDefined();
  const panel = await Debuggee.at(extension.context, "/panel.html");
  const expectPanel = () => expect.poll(() => panel.evaluate("document.body?.textContent ?? ''"));
  await expectPanel().toContain("No chat is open here");

  site.nextTitle = "Invoice service";
  const chat = await extension.openChat();
  await chat.say(DECISION);
  await expectPanel().toMatch(/Invoice service.*Remembered from this chat.*PostgreSQL/);
  await chat.goto("/new?incognito");
  await expectPanel().toContain("This page is never read");
  await expectPanel().not.toContain("PostgreSQL");
});

test("the panel counts the unread chats, and continues this one in a new chat of its Project", async ({
  extension,
  site,
}) => {
  const at = "2026-11-02T09:00:00Z";
  const old = site.addChat("Invoice service", [DECISION, "Good choice. What next?"], { project: "billing", at });
  site.addChat("Holiday", ["Where should we go in May?", "Lisbon."], { at });
  site.addChat("Sourdough", ["Why is my bread flat?", "Too little time."], { at });
  const latest = site.addChat("Divorce", ["We have decided to get a divorce.", "I am sorry. What comes first?"], {
    project: "billing",
    at: new Date().toISOString(),
  });
  const chat = await extension.openChat(`/chat/${latest.id}`);
  const panel = await extension.openPanel(chat.page);
  await expect(panel.section("Divorce")).toBeVisible();
  await chat.goto("/new");
  await expect(panel.page.getByText("3 chats in the sidebar have not been read.")).toBeVisible();
  await expectAccessibleState(panel.page, "panel-new-chat");

  await chat.goto(`/chat/${old.id}`);
  await expect(panel.section("Remembered from this chat")).toContainText("PostgreSQL");
  await expect(panel.page.getByText("2 chats in the sidebar have not been read.")).toBeVisible();
  await expectAccessibleState(panel.page, "panel-chat");

  const opening = extension.context.waitForEvent("page");
  await panel.page.getByRole("button", { name: "Continue in a new chat" }).press("Enter");
  const next = new ChatPage(await opening);
  await expect(next.editor).toContainText(/PostgreSQL.*Let's carry on/s);
  expect(next.page.url()).toContain("billing");
  await expect(panel.page.getByText("The brief is in the new chat’s box.")).toBeVisible();
  expect(site.received).toEqual([]);
  await next.editor.focus();
  // The brief's closing words must not be read as asking for the latest chat.
  const prompt = await next.editor.evaluate((editor) => [...editor.children].map((it) => it.textContent).join("\n"));
  const recalled = await askEngine(extension, "recall", prompt, { scope: "default/billing" });
  expect(recalled.block).not.toMatch(/divorce/i);
  await next.send();
  expect(site.received[0].match(/\[Known memories\]/g)).toHaveLength(1);
  expect(site.received[0]).not.toMatch(/divorce/i);
});

test("a brief that the new chat cannot take is shown instead, and can be inserted once there is a box", async ({
  extension,
  site,
}) => {
  const old = site.addChat("Invoice service", [DECISION, "Good choice."], { at: "2026-11-02T09:00:00Z" });
  const chat = await extension.openChat(`/chat/${old.id}`);
  const panel = await extension.openPanel(chat.page);
  await expect(panel.section("Remembered from this chat")).toContainText("PostgreSQL");
  await extension.context.route("**/new", (route) =>
    route.fulfill({ contentType: "text/html", body: '<link rel="icon" href="data:,">Log in' }),
  );
  await panel.button("Continue in a new chat").click();
  await expect(panel.page.getByRole("alert")).toContainText("did not take the brief");
  await expectAccessibleState(panel.page, "panel-brief");

  await chat.page.bringToFront();
  await expect(panel.section("Invoice service")).toBeVisible();
  await panel.button("Insert").click();
  await expect(chat.editor).toContainText(/PostgreSQL.*Let's carry on/s);
});

test("Claude's summary waits in the panel until the user confirms it", async ({ extension, site }) => {
  site.nextTitle = "Invoice service";
  const chat = await extension.openChat();
  await chat.say(DECISION);
  const panel = await extension.openPanel(chat.page);
  await panel.page.getByRole("button", { name: "Ask Claude to summarise" }).click();
  await expect(chat.editor).toContainText("sum up this chat");
  expect(site.received).toHaveLength(1);

  site.nextReply = "- Invoices are numbered by year\n- The finance team reviews refunds over 500 euros";
  await chat.editor.focus();
  await chat.send();
  const waiting = panel.section("To confirm").getByRole("listitem");
  await expect(waiting).toHaveCount(2);
  await expectAccessibleState(panel.page, "panel-summary");
  await waiting.filter({ hasText: "numbered" }).getByRole("button", { name: "Confirm" }).click();
  await waiting.filter({ hasText: "refunds" }).getByRole("button", { name: "Dismiss" }).click();
  await expect(waiting).toHaveCount(0);
  await expect(panel.section("Remembered from this chat")).toContainText("numbered by year");
  await expect(panel.section("Remembered from this chat")).not.toContainText("refunds");
});

test("the panel's pauses and modes reach the tab, and the icon shows a pause", async ({ extension, site }) => {
  const chat = await extension.openChatKnowing(NOTE);
  await chat.say("Hello");
  // A pause that came first would rightly keep the turn from being saved, and Settings would have no title to show.
  await expect.poll(async () => (await askEngine(extension, "chats")).total).toBe(1);
  await chat.page.bringToFront();
  const { page: panel } = await extension.openPanel(chat.page);
  await extension.expectIcon().toMatch(ICON.on);

  await panel.getByRole("checkbox", { name: "In this chat" }).press("Space");
  await extension.expectIcon().toMatch(ICON.paused);
  await expect(panel.getByText("Paused here")).toBeVisible();
  await expectAccessibleState(panel, "panel-paused");
  await chat.say(QUESTION);
  expect(site.received.at(-1)).toBe(QUESTION);
  await chat.follow("New chat");
  await extension.expectIcon().toMatch(ICON.on);

  await panel.getByRole("radio", { name: "When I press the shortcut" }).check();
  await chat.write(QUESTION);
  await chat.expectStrip().toContain("could be added");
  await chat.send();
  expect(site.received.at(-1)).toBe(QUESTION);
  await chat.write(QUESTION);
  await chat.expectStrip().toContain("could be added");
  await extension.command(chat.page, "add");
  await chat.expectStrip().toContain("will be added");
  await chat.send();
  expect(site.received.at(-1)).toContain(NOTE);

  await panel.getByRole("link", { name: "Settings" }).click();
  await expect(panel.getByRole("checkbox", { name: "Untitled" })).toBeChecked();
  await panel.getByRole("checkbox", { name: "Everywhere" }).check();
  await expectAccessibleState(panel, "panel-settings");
  await extension.restart();
  await extension.expectIcon().toMatch(ICON.paused);
});

test("a page that cannot be read shows on the icon, and the panel offers a way round", async ({ extension, site }) => {
  const chat = await extension.openChat(`/chat/${site.addChat("Secret plans", [DECISION, "Noted."]).id}`);
  const { page: panel } = await extension.openPanel(chat.page);
  await chat.editor.evaluate((editor) => editor.remove());
  await extension.expectIcon().toMatch(ICON.broken);
  await expect(panel.getByText("cannot find the prompt box")).toBeVisible();
  await panel.getByText("Diagnostic for a bug report").click();
  await expect(panel.getByRole("textbox")).toHaveValue(/chat-input/);
  await expect(panel.getByRole("textbox")).not.toHaveValue(/Secret|PostgreSQL/);
  await expectAccessibleState(panel, "panel-fault");
  await panel.getByRole("link", { name: "Copy memories by hand" }).click();
  await expect(panel.getByRole("heading", { level: 1 })).toHaveText(/Try/);
});

test("the icon and the panel say so when the browser withholds claude.ai", async ({ extension }) => {
  const page = await extension.context.newPage();
  await page.goto("chrome://extensions");
  const { page: panel } = await extension.openPanel(page);
  const extensionId = new URL(panel.url()).host;
  const setAccess = (hostAccess: string) =>
    page.evaluate((change) => chrome.developerPrivate.updateExtensionConfiguration(change), {
      extensionId,
      hostAccess,
    });
  await setAccess("ON_CLICK");
  await extension.expectIcon().toMatch(ICON.broken);
  await expect(panel.getByRole("button", { name: "Allow claude.ai" })).toBeVisible();
  await expectAccessibleState(panel, "panel-withheld");
  await setAccess("ON_ALL_SITES");
  await extension.expectIcon().toMatch(ICON.on);
  await expect(panel.getByRole("button", { name: "Allow claude.ai" })).toHaveCount(0);
});

test("the shortcuts and the context menu reach the tab", async ({ extension, site }) => {
  const background = await extension.serviceWorker();
  const commands = await background.evaluate(() => chrome.commands.getAll());
  expect(commands.filter(({ shortcut }) => shortcut).map(({ name }) => name)).toEqual([
    "_execute_action",
    "add",
    "remember",
    "search",
  ]);
  const old = site.addChat("Backups", [
    "How long should we keep backups?",
    "Keep daily backups for 35 days.\n\nTest a restore every quarter.",
  ]);
  const chat = await extension.openChat(`/chat/${old.id}`);
  const panel = await extension.openPanel(chat.page);
  await expect(panel.section("Backups")).toBeVisible();

  await chat.page.getByText("Keep daily backups").last().selectText();
  await background.evaluate(async () => {
    // This rejects unless the menu has the item.
    await chrome.contextMenus.update("remember", {});
    const [tab] = await chrome.tabs.query({ active: true, lastFocusedWindow: true });
    chrome.contextMenus.onClicked.dispatch({ menuItemId: "remember" }, tab);
  });
  await chat.expectStrip().toMatch(/Remembered.*35 days/s);
  await chat.page.getByText("Test a restore").last().selectText();
  await extension.command(chat.page, "remember");
  await chat.expectStrip().toMatch(/Remembered.*every quarter/s);

  await extension.command(chat.page, "search");
  await expect.poll(() => chat.inStrip((frame) => frame.getRootNode().activeElement?.localName)).toBe("input");
  await extension.command(chat.page, "pause");
  await extension.expectIcon().toMatch(ICON.paused);
});

test("the panel speaks both Chinese scripts", async ({ extension, site }) => {
  const old = site.addChat("发票服务", ["发票服务的数据库我们决定用 PostgreSQL。", "好的。"], {
    at: "2026-11-02T09:00:00Z",
  });
  site.addChat("周末去哪", ["周末去哪里玩？", "西湖。"]);
  const chat = await extension.openChat(`/chat/${old.id}`);
  for (const [language, heading] of [
    ["zh-Hans", "从这个对话记住的"],
    ["zh-Hant", "從這個對話記住的"],
  ]) {
    const panel = await extension.openPanel(chat.page, language);
    await expect(panel.section(heading)).toContainText("PostgreSQL");
    await expect(panel.page.locator("html")).toHaveAttribute("lang", language);
    await expectAccessibleState(panel.page, `panel-${language}`);
  }
});

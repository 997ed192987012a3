import { readFile } from "node:fs/promises";
import { expect, type Page } from "@playwright/test";

/** The library in English, on the page or in the extension. */
export class LibraryPage {
  readonly page: Page;

  constructor(page: Page) {
    this.page = page;
  }

  /** A card, or a whole view. */
  section(name: string) {
    const named = { name, exact: true };
    return this.page.getByRole("region", named).or(this.page.getByRole("main", named));
  }

  button(name: string) {
    return this.page.getByRole("button", { name, exact: true });
  }

  /** The uppermost dialog. */
  get dialog() {
    return this.page.getByRole("dialog").last();
  }

  get toast() {
    return this.page.locator(".toast");
  }

  /** The rows of the Memories view. */
  get memories() {
    return this.page.getByRole("list", { name: "Memories" }).getByRole("listitem");
  }

  get chats() {
    return this.page.getByRole("list", { name: "Chats" }).getByRole("listitem");
  }

  async open(
    view: "About me" | "Memories" | "Review" | "Chats" | "Try" | "Overview" | "Import and export" | "Settings",
  ) {
    const link = this.page.getByRole("navigation").getByRole("link", { name: view, exact: true });
    await link.click();
    await expect(link).toHaveAttribute("aria-current", "page");
  }

  /** Presses a button of the uppermost dialog. */
  press(name: string) {
    return this.dialog.getByRole("button", { name, exact: true }).click();
  }

  choose(label: string, option: string) {
    return this.page.getByRole("combobox", { name: label, exact: true }).last().selectOption({ label: option });
  }

  async addNote(text: string) {
    await this.open("Memories");
    await this.button("Add a memory").click();
    await this.dialog.getByRole("textbox").fill(text);
    await this.page.keyboard.press("Enter");
    await expect(this.dialog).toHaveCount(0);
  }

  async openMemory(text: string) {
    await this.memories.getByRole("button", { name: text }).click();
    await expect(this.section("History").getByRole("listitem").first()).toBeVisible();
  }

  async pick(files: Record<string, string | Buffer>) {
    await this.open("Import and export");
    const choosing = this.page.waitForEvent("filechooser");
    await this.button("Choose files").click();
    const picked = Object.entries(files).map(([name, content]) => ({
      name,
      mimeType: "",
      buffer: Buffer.from(content),
    }));
    await (await choosing).setFiles(picked);
  }

  /** Resolves when the import has ended, well or badly, and leaves its report on the screen. */
  async import(content: string | Buffer, name = "conversations.json") {
    await this.pick({ [name]: content });
    await expect(this.section("Import").locator(".report, [role=alert], form").first()).toBeVisible();
  }

  /** Ends on the Memories view. */
  async forget(text: string) {
    await this.open("Memories");
    await this.openMemory(text);
    await this.press("Forget");
    // An export ends the wait in which forgetting can be undone.
    await this.backup();
    await this.open("Memories");
    await expect(this.memories.filter({ hasText: text })).toHaveCount(0);
  }

  /** From now on, the seconds in which something can be undone never run out. */
  holdUndo() {
    return this.page.evaluate(() => {
      const start = setTimeout;
      Object.assign(window, { setTimeout: (task, millis) => (millis > 5000 ? 0 : start(task, millis)) });
    });
  }

  async download() {
    const [download] = await Promise.all([this.page.waitForEvent("download"), this.button("Download").click()]);
    return { name: download.suggestedFilename(), bytes: await readFile(await download.path()) };
  }

  async backup() {
    await this.open("Import and export");
    return String((await this.download()).bytes);
  }

  /** Waits until every message has been read for memories. */
  async indexed() {
    await this.open("Overview");
    await expect(this.section("Indexing")).toContainText("Everything is indexed.");
  }

  /** The backup's records of one type: the store as any other program sees it. */
  async stored(type: "aforesaid" | "chat" | "memory") {
    const lines = (await this.backup()).trim().split("\n");
    return lines.map((line) => JSON.parse(line)).filter((line) => line.type === type);
  }

  /** Waits until the store holds this much of a chat, and returns the chat. */
  async storedChat(id: string, messages: number) {
    const find = async () => (await this.stored("chat")).find(({ conversation }) => conversation.id === id);
    await expect.poll(async () => (await find())?.messages.length).toBe(messages);
    return find();
  }

  /** Waits until the store holds a memory with this text, and returns it. */
  async storedMemory(text: string) {
    const find = async () => (await this.stored("memory")).find((memory) => memory.text.includes(text));
    await expect.poll(find).toBeDefined();
    return find();
  }

  async accountIsBound() {
    await expect.poll(async () => (await this.stored("aforesaid"))[0].accounts).not.toEqual({});
  }
}

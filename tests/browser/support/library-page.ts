import { readFile } from "node:fs/promises";
import { expect, type Page } from "@playwright/test";

/** The library in English, on the page or in the extension. */
export class LibraryPage {
  readonly page: Page;

  constructor(page: Page) {
    this.page = page;
  }

  section(name: string) {
    return this.page.getByRole("region", { name, exact: true });
  }

  get memories() {
    return this.page.locator(".memories").getByRole("listitem");
  }

  async addNote(text: string) {
    const field = this.page.getByRole("textbox", { name: "Add a note" });
    await field.fill(text);
    await field.press("Enter");
    await expect(this.section("Add a note")).toContainText("Remembered.");
  }

  /** Resolves when the import has ended, well or badly. */
  async import(content: string, name = "conversations.json") {
    const choosing = this.page.waitForEvent("filechooser");
    await this.page.getByRole("button", { name: "Choose a file" }).click();
    await (await choosing).setFiles({ name, mimeType: "application/json", buffer: Buffer.from(content) });
    await expect(
      this.section("Import")
        .getByText(/^New from|^Nothing in/)
        .or(this.page.getByRole("alert")),
    ).toBeVisible();
  }

  async forget(text: string, button = "Forget this memory") {
    await this.memories.filter({ hasText: text }).getByRole("button", { name: "Forget", exact: true }).click();
    await this.page.getByRole("button", { name: button }).click();
    await expect(this.memories.filter({ hasText: text })).toHaveCount(0);
  }

  async backup() {
    const downloading = this.page.waitForEvent("download");
    await this.page.getByRole("button", { name: "Export a backup" }).click();
    return readFile(await (await downloading).path(), "utf8");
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

import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { type BrowserContext, chromium } from "@playwright/test";
import { root } from "../../../tools/lib/run.mjs";
import type { Site } from "../../stand-in/site.ts";
import { ChatPage } from "./chat-page.ts";
import { collectErrors, offscreenErrors } from "./console.ts";
import { LibraryPage } from "./library-page.ts";

export const FOLDER = join(root, "dist/chrome");
/** Follows from the manifest's key. Another id would be another, empty store. */
export const EXTENSION_ORIGIN = "chrome-extension://dlgdfhnkfebljejgdlfdiecjbkjfniop";

type Options = Parameters<typeof chromium.launchPersistentContext>[1];

export class Extension {
  context: BrowserContext;
  readonly #profile = mkdtempSync(join(tmpdir(), "aforesaid-profile-"));
  readonly #options: Options;
  readonly #site: Site;
  readonly #errors: string[];

  constructor(options: Options, site: Site, errors: string[]) {
    this.#options = options;
    this.#site = site;
    this.#errors = errors;
  }

  async start(folder = FOLDER) {
    const args = [...this.#options.args, `--disable-extensions-except=${folder}`, `--load-extension=${folder}`];
    this.context = await chromium.launchPersistentContext(this.#profile, { ...this.#options, args });
    collectErrors(this.context, this.#errors);
    await this.#site.serve(this.context);
    await this.serviceWorker();
  }

  async restart(folder = FOLDER) {
    await this.#stop();
    await this.start(folder);
  }

  async discard() {
    await this.#stop();
    rmSync(this.#profile, { recursive: true, maxRetries: 3 });
  }

  async #stop() {
    this.#errors.push(...(await offscreenErrors(this.context)));
    await this.context.close();
  }

  async serviceWorker() {
    return this.context.serviceWorkers()[0] ?? this.context.waitForEvent("serviceworker");
  }

  async openChat(path = "/new") {
    const chat = new ChatPage(await this.context.newPage());
    await chat.goto(path);
    return chat;
  }

  async openLibrary() {
    const page = await this.context.newPage();
    await page.goto(`${EXTENSION_ORIGIN}/library.html?lang=en`);
    return new LibraryPage(page);
  }

  /** A new chat, in the account that the notes belong to. */
  async openChatKnowing(...notes: string[]) {
    const chat = await this.openChat();
    const library = await this.openLibrary();
    await library.accountIsBound();
    for (const note of notes) await library.addNote(note);
    await library.page.close();
    return chat;
  }

  /** Keeps the engine from answering until the returned function is called. Its document shares our pages' thread. */
  async stallEngine() {
    const { page } = await this.openLibrary();
    const session = await this.context.newCDPSession(page);
    const stalled = page.waitForEvent("console", (message) => message.text() === "stalling");
    const loop = session.send("Runtime.evaluate", { expression: "console.log('stalling'); for (;;);" }).catch(() => {});
    await stalled;
    return async () => {
      await session.send("Runtime.terminateExecution");
      await loop;
      await page.close();
    };
  }

  async killEngine() {
    await (await this.serviceWorker()).evaluate(() => chrome.offscreen.closeDocument());
  }
}

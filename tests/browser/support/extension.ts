import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { type BrowserContext, chromium, expect, type Page } from "@playwright/test";
import { root } from "../../../tools/lib/run.mjs";
import type { Site } from "../../stand-in/site.ts";
import { ChatPage } from "./chat-page.ts";
import { collectErrors, offscreenErrors } from "./console.ts";
import { Debuggee } from "./debuggee.ts";
import { LibraryPage } from "./library-page.ts";
import { askTab } from "./tab.ts";

export const FOLDER = join(root, "dist/chrome");
/** Follows from the manifest's key. Another id would be another, empty store. */
export const EXTENSION_ORIGIN = "chrome-extension://dlgdfhnkfebljejgdlfdiecjbkjfniop";
const ENGINE_WORKER = "/lib/worker.js";

type Options = Parameters<typeof chromium.launchPersistentContext>[1];

export class Extension {
  context: BrowserContext;
  readonly profile = mkdtempSync(join(tmpdir(), "aforesaid-profile-"));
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
    this.context = await chromium.launchPersistentContext(this.profile, { ...this.#options, args });
    collectErrors(this.context, this.#errors);
    await this.#site.serve(this.context);
    await this.serviceWorker();
  }

  /** Starts on a fresh profile, where the extension opens its first-run page, and gives that page. */
  async install() {
    // Chromium would otherwise connect ahead to each address that a test intercepts.
    mkdirSync(join(this.profile, "Default"));
    writeFileSync(
      join(this.profile, "Default/Preferences"),
      JSON.stringify({ net: { network_prediction_options: 2 } }),
    );
    await this.start();
    const find = () => this.context.pages().find((page) => page.url().endsWith("/welcome.html"));
    await expect.poll(find).toBeDefined();
    return find();
  }

  /** As the first-run page's button does, without waiting for that page to load the engine. */
  async agree() {
    await (await this.serviceWorker()).evaluate(() => chrome.storage.local.set({ preferences: { consented: true } }));
  }

  /** Another profile, running beside this one. Discard it when done. */
  async another() {
    const other = new Extension(this.#options, this.#site, this.#errors);
    await (await other.install()).close();
    await other.agree();
    return other;
  }

  /**
   * Makes the browser say yes to a request for these, as it does once the user has agreed: nobody can click its prompt
   * here. If downloads are among them, they go to the folder that is returned.
   */
  async consentTo({ permissions = [], origins = [] }: { permissions?: string[]; origins?: string[] }) {
    await this.#stop();
    const [file, downloads] = [join(this.profile, "Default/Preferences"), join(this.profile, "Downloads")];
    const preferences = JSON.parse(readFileSync(file, "utf8"));
    const settings = preferences.extensions.settings[new URL(EXTENSION_ORIGIN).host];
    settings.runtime_granted_permissions = { api: permissions, explicit_host: origins };
    writeFileSync(file, JSON.stringify({ ...preferences, download: { default_directory: downloads } }));
    await this.start();
    if (!permissions.includes("downloads")) return undefined;
    // Playwright would otherwise take the files, under names of its own.
    await (await this.context.browser().newBrowserCDPSession()).send("Browser.setDownloadBehavior", {
      behavior: "default",
    });
    return downloads;
  }

  async restart(folder = FOLDER) {
    await this.#stop();
    await this.start(folder);
  }

  async discard() {
    await this.#stop();
    rmSync(this.profile, { recursive: true, maxRetries: 3 });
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

  /** The panel's page in a tab behind `beside`, so that it follows that tab as the real panel would. */
  async openPanel(beside: Page, language = "en") {
    const page = await this.context.newPage();
    await page.setViewportSize({ width: 380, height: 800 });
    await page.goto(`${EXTENSION_ORIGIN}/panel.html?lang=${language}`);
    await beside.bringToFront();
    return new LibraryPage(page);
  }

  /** The toolbar icon's mark and title for the active tab. */
  expectIcon() {
    const read = async () => {
      const [{ id: tabId }] = await chrome.tabs.query({ active: true, lastFocusedWindow: true });
      return `${await chrome.action.getBadgeText({ tabId })}|${await chrome.action.getTitle({ tabId })}`;
    };
    return expect.poll(async () => (await this.serviceWorker()).evaluate(read));
  }

  /** A new chat, in the account that the notes belong to. */
  async openChatKnowing(...notes: string[]) {
    const chat = await this.openChat();
    // The scope is known once the account is bound.
    await expect.poll(async () => (await askTab(this, chat, "state"))?.scope).toBeDefined();
    if (notes.length === 0) return chat;
    const library = await this.openLibrary();
    for (const note of notes) await library.addNote(note);
    await library.page.close();
    return chat;
  }

  /** A debugger on the worker that owns the store, which is started if need be. */
  async engineWorker() {
    const find = async () => {
      const host = await Debuggee.at(this.context, "/offscreen.html");
      // A worker has no address until its document is asked about it.
      await host?.send("Target.setAutoAttach", { autoAttach: true, waitForDebuggerOnStart: false });
      const worker = host && (await Debuggee.at(this.context, ENGINE_WORKER));
      await host?.detach();
      return worker;
    };
    let worker = await find();
    if (worker) return worker;
    const { page } = await this.openLibrary();
    await expect.poll(async () => (worker = await find())).toBeDefined();
    await page.close();
    return worker;
  }

  /** Keeps the engine from answering until the returned function is called. */
  async stallEngine() {
    const worker = await this.engineWorker();
    await worker.send("Debugger.enable");
    const paused = worker.next("Debugger.paused");
    worker.send("Runtime.evaluate", { expression: "debugger" });
    await paused;
    return async () => {
      await worker.send("Debugger.disable");
      await worker.detach();
    };
  }

  /** Ends the engine's document with all its workers, if it is running. */
  async killEngine() {
    await (await this.serviceWorker()).evaluate(() => chrome.offscreen.closeDocument().catch(() => {}));
  }

  /** Loads the extension again with its tabs left open, as an update does. */
  async update() {
    await this.allowReloading();
    await Promise.all([this.context.waitForEvent("serviceworker"), this.turnOff()]);
  }

  /** Outside developer mode, Chromium turns off an unpacked extension that reloads. */
  async allowReloading() {
    const page = await this.context.newPage();
    await page.goto("chrome://extensions");
    await page.evaluate(() => chrome.developerPrivate.updateProfileConfiguration({ inDeveloperMode: true }));
    await page.close();
  }

  async turnOff() {
    const worker = await this.serviceWorker();
    await Promise.all([
      worker.waitForEvent("close"),
      worker.evaluate(() => void setTimeout(() => chrome.runtime.reload())),
    ]);
  }

  /** Fires one of the manifest's shortcuts on a tab. Keys that a debugger presses never reach the browser's own table. */
  async command(page: Page, name: string) {
    await page.bringToFront();
    await (await this.serviceWorker()).evaluate(async (name) => {
      const [tab] = await chrome.tabs.query({ active: true, lastFocusedWindow: true });
      chrome.commands.onCommand.dispatch(name, tab);
    }, name);
  }

  /** Stops the service worker, as Chromium does after 30 idle seconds anywhere but under a debugger. */
  async stopServiceWorker() {
    const session = await this.context.newCDPSession(this.context.pages()[0]);
    await session.send("ServiceWorker.enable");
    await session.send("ServiceWorker.stopAllWorkers");
    await session.detach();
  }
}

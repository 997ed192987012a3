// Stock Firefox with the built extension. Playwright can drive only its own patched Firefox, so Puppeteer does it.

import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { test as base, expect } from "@playwright/test";
import puppeteer, { type Browser, type HTTPRequest, type Page } from "puppeteer-core";
import { root } from "../../tools/lib/run.mjs";
import { readJson } from "../../tools/setup.mjs";
import { type Recorder, startRecorder } from "../browser/support/recorder.ts";
import { ORIGIN, Site } from "../stand-in/site.ts";

/** Firefox makes up an extension's origin for each profile, unless it is told one. */
const UUID = "5b0f5c0e-7a0c-4d3b-9d59-0c8f1f1f4a11";

const candidates = process.env.PATH.split(delimiter).flatMap((folder) =>
  ["firefox-esr", "firefox"].map((name) => join(folder, name)),
);
const executablePath = process.env.FIREFOX || candidates.find((file) => existsSync(file));

export class Firefox {
  browser: Browser;
  readonly profile = mkdtempSync(join(tmpdir(), "aforesaid-firefox-"));
  readonly #site: Site;
  readonly #proxy: Recorder;

  constructor(site: Site, proxy: Recorder) {
    this.#site = site;
    this.#proxy = proxy;
  }

  async start() {
    const { id } = readJson("dist/firefox/manifest.json").browser_specific_settings.gecko;
    this.browser = await puppeteer.launch({
      browser: "firefox",
      executablePath,
      userDataDir: this.profile,
      // Firefox looks for native messaging hosts in the home, and not in the profile.
      env: { ...process.env, HOME: this.profile },
      // Lets a test open the extension's own pages, and ask about its event page.
      args: ["--remote-allow-system-access"],
      extraPrefsFirefox: {
        "extensions.webextensions.uuids": JSON.stringify({ [id]: UUID }),
        // Firefox calls its maker whatever it is told, so every request ends at a proxy that passes nothing on.
        "network.proxy.type": 1,
        "network.proxy.http": "127.0.0.1",
        "network.proxy.http_port": this.#proxy.port,
        "network.proxy.ssl": "127.0.0.1",
        "network.proxy.ssl_port": this.#proxy.port,
        "network.proxy.allow_bypass": false,
        "network.proxy.failover_direct": false,
        "network.dns.disabled": true,
        // Nobody can click a permission prompt here.
        "extensions.webextOptionalPermissionPrompts": false,
        "browser.download.folderList": 2,
        "browser.download.dir": this.profile,
      },
    });
    await this.install();
  }

  /** A second time, this is an update. */
  install() {
    return this.browser.installExtension(join(root, "dist/firefox"));
  }

  /** Also leaves the strip's list open. */
  async agree() {
    const page = await this.openPage("welcome.html");
    await page.waitForSelector(".start button");
    await page.$eval(".start button", (button) => button.click());
    await expect
      .poll(() => page.evaluate(async () => (await chrome.storage.local.get()).preferences?.consented))
      .toBe(true);
    await page.evaluate(async () => {
      const { preferences } = await chrome.storage.local.get();
      await chrome.storage.local.set({ preferences: { ...preferences, listOpen: true } });
    });
    await page.close();
  }

  async restart() {
    await this.browser.close();
    await this.start();
  }

  async openChat(path = "/new") {
    const page = await this.browser.newPage();
    await page.setRequestInterception(true);
    await this.#site.serve({ route: (_, answer) => page.on("request", (request) => answer(asRoute(request))) });
    await page.goto(ORIGIN + path);
    await page.bringToFront();
    await page.locator('[data-testid="chat-input"]').click();
    return new Chat(page, this.#site);
  }

  async openPage(name: string) {
    const page = await this.browser.newPage();
    // Firefox reports no events for a navigation to an extension's page, which `goto` would wait for.
    await send(page, "browsingContext.navigate", {
      context: page.mainFrame()._id,
      url: `moz-extension://${UUID}/${name}`,
      wait: "complete",
    });
    return page;
  }

  /** Runs this, with `extension` at hand, in the browser's own window, which is what `about:debugging` does. */
  async #inBrowser(expression: string) {
    const { connection } = this.browser;
    const { result: tree } = await connection.send("browsingContext.getTree", { "moz:scope": "chrome" });
    const { result } = await connection.send("script.evaluate", {
      expression: `(async ({ extension }) => ${expression})(WebExtensionPolicy.getByHostname("${UUID}"))`,
      target: { context: tree.contexts[0].context },
      awaitPromise: true,
    });
    if (result.exceptionDetails) throw new Error(result.exceptionDetails.text);
    return result.result.value;
  }

  /** Presses the toolbar button. */
  async pressButton() {
    await this.#inBrowser("void extension.apiManager.global.browserActionFor(extension).triggerAction(window)");
  }

  sidebar() {
    return this.#inBrowser("SidebarController.isOpen && SidebarController.currentID");
  }

  eventPageState() {
    return this.#inBrowser("extension.backgroundState");
  }

  /** As Firefox does when the page has been idle. */
  unloadEventPage() {
    return this.#inBrowser("extension.terminateBackground({ disableResetIdleForTest: true })");
  }
}

const send = (page: Page, method: string, parameters: object) => page.browser().connection.send(method, parameters);

/** As much of Playwright's route as the stand-in uses. */
function asRoute(request: HTTPRequest) {
  return {
    request: () => ({ url: () => request.url(), postDataJSON: async () => JSON.parse(await request.fetchPostData()) }),
    fulfill: ({ json, ...response }) =>
      request.respond({ body: JSON.stringify(json), contentType: "application/json", ...response }),
  };
}

class Chat {
  readonly page: Page;
  readonly #site: Site;

  constructor(page: Page, site: Site) {
    this.page = page;
    this.#site = site;
  }

  /** Sends the draft, waits for the whole reply, and gives the message as it arrived. */
  async send(how = () => this.page.keyboard.press("Enter")) {
    const before = this.#site.received.length;
    const replied = this.page.waitForResponse((response) => response.url().endsWith("/reply-ends"));
    await how();
    await replied;
    await this.page.waitForSelector('[data-testid="chat-input-send"]');
    expect(this.#site.received).toHaveLength(before + 1);
    return this.#site.received.at(-1);
  }

  /** Only the remote protocol can see into a closed shadow root. */
  expectStrip() {
    const textOf = ({ value: { localName, nodeValue, attributes, shadowRoot, children } }) => {
      if (localName === "style") return "";
      return nodeValue ?? attributes?.["data-text"] ?? (shadowRoot ? [shadowRoot] : children).map(textOf).join("");
    };
    return expect.poll(async () => {
      const { result } = await send(this.page, "script.evaluate", {
        expression: "[...document.querySelectorAll('aforesaid-strip')]",
        target: { context: this.page.mainFrame()._id },
        awaitPromise: false,
        serializationOptions: { maxDomDepth: null, includeShadowTree: "all" },
      });
      return result.result.value.map(textOf).join("");
    });
  }
}

export const test = base.extend<{ site: Site; firefox: Firefox }>({
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern
  async site({}, use) {
    await use(new Site());
  },
  async firefox({ site }, use) {
    base.skip(!executablePath && !process.env.CI, "Firefox is not on the PATH, and FIREFOX does not name it");
    const proxy = await startRecorder();
    const firefox = new Firefox(site, proxy);
    await firefox.start();
    await firefox.agree();
    await use(firefox);
    await firefox.browser.close();
    proxy.close();
    rmSync(firefox.profile, { recursive: true, maxRetries: 3 });
  },
});

import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { test as base, expect } from "@playwright/test";
import serveFolder from "sirv";
import { root } from "../../../tools/lib/run.mjs";
import { Site } from "../../stand-in/site.ts";
import { collectErrors } from "./console.ts";
import { Extension } from "./extension.ts";
import { LibraryPage } from "./library-page.ts";

export { expect };

interface Fixtures {
  /** Any entry that is left here fails the test. */
  consoleErrors: string[];
  site: Site;
  /** More command-line arguments for the browser that has the extension. */
  switches: string[];
  /** Whether the user has agreed, on the first-run page, to the extension's reading claude.ai. */
  hasAgreed: boolean;
  /** A browser with a fresh profile and the built extension, in which claude.ai is the stand-in. */
  extension: Extension;
  /** The built page's address. It is not at the server's root, since the page has to work under any path. */
  address: string;
  /** The built page, open on an empty store. */
  www: LibraryPage;
}

export const test = base.extend<Fixtures>({
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern
  async consoleErrors({}, use) {
    const errors: string[] = [];
    await use(errors);
    expect(errors).toEqual([]);
  },

  // biome-ignore lint/correctness/noEmptyPattern: as above
  async site({}, use) {
    await use(new Site());
  },

  async context({ context, consoleErrors }, use) {
    collectErrors(context, consoleErrors);
    await use(context);
  },

  switches: [[], { option: true }],

  hasAgreed: [true, { option: true }],

  async extension(
    { site, switches, hasAgreed, consoleErrors, launchOptions, channel, locale, timezoneId, colorScheme },
    use,
  ) {
    const options = {
      ...launchOptions,
      args: [...launchOptions.args, ...switches],
      channel,
      locale,
      timezoneId,
      colorScheme,
    };
    const extension = new Extension(options, site, consoleErrors);
    await (await extension.install()).close();
    if (hasAgreed) await extension.agree();
    await use(extension);
    await extension.discard();
  },

  // biome-ignore lint/correctness/noEmptyPattern: as above
  async address({}, use) {
    const server = createServer(serveFolder(join(root, "dist"), { dev: true }));
    await once(server.listen(0, "127.0.0.1"), "listening");
    await use(`http://127.0.0.1:${(server.address() as AddressInfo).port}/www/`);
    server.closeAllConnections();
    server.close();
  },

  async www({ page, address }, use) {
    await page.goto(address);
    await use(new LibraryPage(page));
  },
});

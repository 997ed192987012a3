// Bundles the extension and the page, each with the library and the model.

import { buildExtension } from "./extension.mjs";
import { announce, whenMain } from "./lib/run.mjs";
import { buildPage } from "./page.mjs";

export async function buildApps() {
  announce("Bundling the extension and the page");
  await Promise.all([buildExtension(), buildPage()]);
}

await whenMain(import.meta.url, buildApps);

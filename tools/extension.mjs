// Bundles the extension into dist/chrome and dist/firefox.

import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { bundle, startFolder } from "./lib/app.mjs";
import { whenMain } from "./lib/run.mjs";
import { readJson } from "./setup.mjs";

const PAGES = {
  library: "extension/pages/library.ts",
  panel: "extension/pages/panel/main.ts",
  welcome: "extension/pages/welcome/main.tsx",
};
const CONTENT_SCRIPTS = { content: "extension/content/main.ts", editor: "extension/content/editor.ts" };

/** What runs the engine and the background. Whatever opens the engine is a module, to import the library beside it. */
const BROWSERS = {
  chrome: {
    modules: { offscreen: "extension/engine/offscreen.ts" },
    scripts: { background: "extension/background/chromium.ts" },
  },
  firefox: { modules: { background: "extension/background/firefox.ts" }, scripts: {} },
};

export async function buildExtension() {
  for (const [browser, { modules, scripts }] of Object.entries(BROWSERS)) {
    const folder = await startFolder(`dist/${browser}`, "extension/static");
    await writeFile(join(folder, "manifest.json"), JSON.stringify(manifestFor(browser), null, 2));
    await bundle(folder, "esm", { ...PAGES, ...modules });
    await bundle(folder, "iife", { ...CONTENT_SCRIPTS, ...scripts });
    for (const name of Object.keys(PAGES)) await writeFile(join(folder, `${name}.html`), documentFor(name, true));
    if ("offscreen" in modules) await writeFile(join(folder, "offscreen.html"), documentFor("offscreen", false));
  }
}

/** @param {string} browser */
function manifestFor(browser) {
  const [common, own] = ["common", browser].map((name) => readJson(`extension/manifest/${name}.json`));
  return {
    ...common,
    ...own,
    version: readJson("package.json").version,
    permissions: [...common.permissions, ...own.permissions].sort(),
    commands: { ...own.commands, ...common.commands },
  };
}

/**
 * The manifest lets the engine's worker reach a local summariser. A document has no such need, and gives that up.
 * @param {string} name
 * @param {boolean} styled
 */
function documentFor(name, styled) {
  return `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="connect-src 'self'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Aforesaid</title>
<link rel="icon" href="icons/32.png">
${styled ? `<link rel="stylesheet" href="${name}.css">` : ""}
<script type="module" src="${name}.js"></script>
</html>
`;
}

await whenMain(import.meta.url, buildExtension);

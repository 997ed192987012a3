// Bundles the extension into dist/chrome.

import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { bundle, startFolder } from "./lib/app.mjs";
import { whenMain } from "./lib/run.mjs";
import { readJson } from "./setup.mjs";

export async function buildExtension() {
  const folder = await startFolder("dist/chrome", "extension/static");
  const manifest = { ...readJson("extension/manifest.json"), version: readJson("package.json").version };
  await writeFile(join(folder, "manifest.json"), JSON.stringify(manifest, null, 2));
  await bundle(folder, "esm", { offscreen: "extension/engine/offscreen.ts", library: "extension/library/main.ts" });
  await bundle(folder, "iife", {
    background: "extension/background.ts",
    content: "extension/content/main.ts",
    editor: "extension/content/editor.ts",
  });
}

await whenMain(import.meta.url, buildExtension);

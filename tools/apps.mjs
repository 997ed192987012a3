// Bundles the extension into dist/chrome and the page into dist/www, each with the library and the model.

import { cp, rm, writeFile } from "node:fs/promises";
import { basename, join } from "node:path";
import { build } from "esbuild";
import { announce, root, whenMain } from "./lib/run.mjs";
import { readJson } from "./setup.mjs";

const LICENCES = ["LICENSE-APACHE", "LICENSE-MIT", "THIRD-PARTY-NOTICES.md"];
const FOR_NODE_ONLY = /^(cli|node.*)\.js$|^types$/;

/**
 * The library finds its worker, wasm and model from its own address, so it is copied and not bundled.
 * @type {import("esbuild").Plugin}
 */
const libraryBeside = {
  name: "library-beside",
  setup: (bundler) =>
    bundler.onResolve({ filter: /\/js\/index\.ts$/ }, () => ({ path: "./lib/index.js", external: true })),
};

export async function buildApps() {
  announce("Bundling the extension and the page");
  await Promise.all([buildExtension(), buildPage()]);
}

async function buildExtension() {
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

async function buildPage() {
  await bundle(await startFolder("dist/www", "www/static"), "esm", { main: "www/main.ts" });
}

/**
 * @param {string} path
 * @param {string} staticFiles
 */
async function startFolder(path, staticFiles) {
  const folder = join(root, path);
  await rm(folder, { recursive: true, force: true });
  await cp(join(root, staticFiles), folder, { recursive: true });
  await cp(join(root, "dist/model"), join(folder, "model"), { recursive: true, dereference: true });
  await cp(join(root, "dist/lib"), join(folder, "lib"), {
    recursive: true,
    filter: (file) => !FOR_NODE_ONLY.test(basename(file)),
  });
  for (const file of LICENCES) await cp(join(root, file), join(folder, file));
  return folder;
}

/**
 * @param {string} outdir
 * @param {import("esbuild").Format} format
 * @param {Record<string, string>} entryPoints
 */
function bundle(outdir, format, entryPoints) {
  return build({
    absWorkingDir: root,
    entryPoints,
    outdir,
    format,
    bundle: true,
    minify: true,
    charset: "utf8",
    target: ["chrome123", "firefox128", "safari17.5"],
    plugins: [libraryBeside],
  });
}

await whenMain(import.meta.url, buildApps);

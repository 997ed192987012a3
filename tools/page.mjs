// Bundles the offline page into dist/www.

import { createHash } from "node:crypto";
import { mkdir, readdir, readFile, writeFile } from "node:fs/promises";
import { join, relative } from "node:path";
import { build } from "esbuild";
import { bundle, startFolder } from "./lib/app.mjs";
import { root, whenMain } from "./lib/run.mjs";
import { privacyPage } from "./privacy.mjs";

const LICENCE = /^(LICENSE|THIRD-PARTY)/;

export async function buildPage() {
  const folder = await startFolder("dist/www", "www/static");
  await bundle(folder, "esm", { main: "www/main.ts" });
  await mkdir(join(folder, "privacy"));
  await writeFile(join(folder, "privacy/index.html"), await privacyPage());

  const entries = await readdir(folder, { recursive: true, withFileTypes: true });
  const files = entries
    .filter((entry) => entry.isFile() && !LICENCE.test(entry.name))
    .map((entry) => relative(folder, join(entry.parentPath, entry.name)).replaceAll("\\", "/"))
    .sort();
  const isModel = (/** @type {string} */ file) => file.startsWith("model/");
  const caches = {
    app: await cacheOf(
      folder,
      files.filter((file) => !isModel(file)),
    ),
    model: await cacheOf(folder, files.filter(isModel)),
  };
  await build({
    entryPoints: [join(root, "www/service-worker.ts")],
    outdir: folder,
    bundle: true,
    define: { CACHES: JSON.stringify(caches) },
  });
}

/**
 * @param {string} folder
 * @param {string[]} files
 */
async function cacheOf(folder, files) {
  const hash = createHash("sha256");
  for (const file of files) hash.update(file).update(await readFile(join(folder, file)));
  // Some hosts redirect index.html to its folder, and a browser refuses a cached redirect.
  return { name: hash.digest("hex").slice(0, 16), files: files.map((file) => `./${file.replace(/index\.html$/, "")}`) };
}

await whenMain(import.meta.url, buildPage);

// Packs a finished build into dist/release: the extension for each browser and store, the page, the Claude Code plugin
// and the Claude Desktop bundle.

import { createWriteStream, openAsBlob } from "node:fs";
import { mkdir, readdir, rm } from "node:fs/promises";
import { join, relative, resolve, sep } from "node:path";
import { Writable } from "node:stream";
import { BlobReader, ZipWriter } from "@zip.js/zip.js";
import { layOutDesktopBundle, layOutPlugin } from "./bundles.mjs";
import { announce, root, whenMain } from "./lib/run.mjs";
import { readJson } from "./setup.mjs";

/** The same build gives the same bytes, so that a store's reviewer can compare them. */
const FIXED = { lastModDate: new Date(2000, 0, 1), extendedTimestamp: false, useWebWorkers: false };

/** @param {string[]} args another folder to write to, if any */
export async function packRelease([folder = join(root, "dist/release")]) {
  const out = resolve(folder);
  await mkdir(out, { recursive: true });
  /** @param {string} name */
  const file = (name) => join(out, `aforesaid-${readJson("package.json").version}-${name}.zip`);
  await zip("dist/chrome", file("chrome"));
  // The key fixes the id of an unpacked copy. A store refuses it, and keeps an id of its own.
  await zip("dist/chrome", file("chrome-store"), { ...readJson("dist/chrome/manifest.json"), key: undefined });
  await zip("dist/firefox", file("firefox"));
  await zip("dist/www", file("page"));
  const draft = join(out, "draft");
  await layOutPlugin(draft);
  await zip(draft, file("claude-code"));
  await layOutDesktopBundle(draft);
  await zip(draft, file("claude-desktop").replace(/zip$/, "mcpb"));
  await rm(draft, { recursive: true });
}

/**
 * @param {string} folder
 * @param {string} file
 * @param {object} [manifest] in place of the folder's own
 */
async function zip(folder, file, manifest) {
  announce(`Packing ${file}`);
  const entries = await readdir(resolve(root, folder), { recursive: true, withFileTypes: true });
  const paths = entries.filter((entry) => entry.isFile()).map(({ parentPath, name }) => join(parentPath, name));
  const writer = new ZipWriter(Writable.toWeb(createWriteStream(file)), FIXED);
  for (const path of paths.sort()) {
    const name = relative(resolve(root, folder), path).replaceAll(sep, "/");
    const content =
      manifest && name === "manifest.json" ? new Blob([JSON.stringify(manifest, null, 2)]) : await openAsBlob(path);
    // Quantised weights hardly shrink.
    await writer.add(name, new BlobReader(content), name.endsWith(".bin") ? { level: 0 } : {});
  }
  await writer.close();
}

await whenMain(import.meta.url, packRelease);

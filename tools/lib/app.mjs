// What the extension and the page have in common: a folder with the library and the model, and one way to bundle.

import { cp, readFile, rm } from "node:fs/promises";
import { basename, join } from "node:path";
import { build, transform } from "esbuild";
import { root } from "./run.mjs";

export const LICENCES = ["LICENSE-APACHE", "LICENSE-MIT", "THIRD-PARTY-NOTICES.md"];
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

/**
 * A style sheet for a shadow root is imported as text, which esbuild would leave as it is.
 * @type {import("esbuild").Plugin}
 */
const minifiedStyleText = {
  name: "minified-style-text",
  setup: (bundler) =>
    bundler.onLoad({ filter: /\.css$/ }, async ({ path, with: { type } }) => {
      if (type !== "text") return undefined;
      const { code } = await transform(await readFile(path), { loader: "css", minify: true, charset: "utf8" });
      return { contents: code, loader: "text" };
    }),
};

/**
 * @param {string} path
 * @param {string} staticFiles
 */
export async function startFolder(path, staticFiles) {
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
export function bundle(outdir, format, entryPoints) {
  return build({
    absWorkingDir: root,
    entryPoints,
    outdir,
    format,
    bundle: true,
    minify: true,
    charset: "utf8",
    target: ["chrome123", "firefox128", "safari17.5"],
    // Nothing of ours sets HTML. This takes the means away from Preact too, so no bundle can turn a text into markup.
    mangleProps: /^innerHTML$/,
    plugins: [libraryBeside, minifiedStyleText],
  });
}

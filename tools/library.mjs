import { cpSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { announce, root, run, whenMain } from "./lib/run.mjs";
import { readJson } from "./setup.mjs";

const out = join(root, "dist", "lib");
const FOR_BROWSERS = { index: "js/index.ts", worker: "js/browser/worker.ts", embedder: "js/browser/embedder.ts" };
const FOR_NODE = {
  node: "js/node/index.ts",
  "node-worker": "js/node/worker.ts",
  "node-embedder": "js/node/embedder.ts",
  cli: "js/cli/main.ts",
};
const { dependencies, optionalDependencies } = readJson("package.json");
/** Any other package is bundled. */
const INSTALLED = Object.keys({ ...dependencies, ...optionalDependencies });

/**
 * zip.js can import a codec from any address. We register none, and add-on stores object to code that could load more.
 * @type {import("esbuild").Plugin}
 */
const noCodecsByAddress = {
  name: "no-codecs-by-address",
  setup: (bundler) =>
    bundler.onLoad({ filter: /zip\.js.lib.core.codec-registry\.js$/ }, ({ path }) => ({
      contents: readFileSync(path, "utf8").replace("await import(", "await Promise.reject("),
    })),
};

/** Bundles `js/` into `dist/lib`, beside the wasm modules, with its type declarations. */
export async function library() {
  const { build } = await import("esbuild");
  announce("Bundling the library");
  // A chunk's name changes with its contents.
  for (const file of readdirSync(out)) if (!file.endsWith(".wasm")) rmSync(join(out, file), { recursive: true });
  /** Each by itself, so that only what is imported lazily costs another file. @param {[string, string]} entry */
  const bundle = ([name, source]) =>
    build({
      absWorkingDir: root,
      entryPoints: { [name]: source },
      outdir: out,
      bundle: true,
      // Before version 8, Vite refuses a worker in pieces. What it imports lazily is still run lazily.
      splitting: name !== "worker",
      format: "esm",
      plugins: [noCodecsByAddress],
      ...(name in FOR_NODE
        ? { platform: "node", target: "node20", external: INSTALLED, chunkNames: "node-[name]-[hash]" }
        : { target: "es2023", chunkNames: "[name]-[hash]" }),
    });
  await Promise.all(Object.entries({ ...FOR_BROWSERS, ...FOR_NODE }).map(bundle));

  // The library's interface, as `aforesaid open` serves it.
  const served = join(root, "dist", "open");
  await (await import("./lib/app.mjs")).bundle(served, "esm", { main: "ui/served/main.ts" });
  cpSync(join(root, "ui/served/index.html"), join(served, "index.html"));
  cpSync(join(root, "www/static/icon.svg"), join(served, "icon.svg"));

  const types = join(out, "types");
  const tsc = join(root, "node_modules", "typescript", "bin", "tsc");
  await run("Writing its types", process.execPath, [tsc, "--project", "js/tsconfig.json", "--outDir", types]);
  cpSync(join(root, "js", "wasm", "aforesaid.d.ts"), join(types, "wasm", "aforesaid.d.ts"));
}

await whenMain(import.meta.url, library);

import { cpSync, rmSync } from "node:fs";
import { join } from "node:path";
import { announce, root, run, whenMain } from "./lib/run.mjs";

const out = join(root, "dist", "lib");

/** Bundles `js/` into `dist/lib`, beside the wasm modules, with its type declarations. */
export async function library() {
  const { build } = await import("esbuild");
  announce("Bundling the library");
  const common = { absWorkingDir: root, outdir: out, bundle: true, format: /** @type {const} */ ("esm") };
  await build({
    ...common,
    target: "es2023",
    entryPoints: { index: "js/index.ts", worker: "js/browser/worker.ts", embedder: "js/browser/embedder.ts" },
  });
  await build({
    ...common,
    platform: "node",
    target: "node20",
    external: ["better-sqlite3", "cli-progress", "commander"],
    entryPoints: { node: "js/node/index.ts", "node-embedder": "js/node/embedder.ts", cli: "js/cli/main.ts" },
  });
  const types = join(out, "types");
  rmSync(types, { recursive: true, force: true });
  const tsc = join(root, "node_modules", "typescript", "bin", "tsc");
  await run("Writing its types", process.execPath, [tsc, "--project", "js/tsconfig.json", "--outDir", types]);
  cpSync(join(root, "js", "wasm", "aforesaid.d.ts"), join(types, "wasm", "aforesaid.d.ts"));
}

await whenMain(import.meta.url, library);

// `npm test`: builds everything, then runs the Rust, Node and browser tests. With `--node`, only the Node tests.

import { readdirSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { build } from "./build.mjs";
import { findChromium } from "./lib/chromium.mjs";
import { root, run, whenMain } from "./lib/run.mjs";
import { runPackage } from "./setup.mjs";

/** @param {string[]} args */
async function test(args) {
  const { values } = parseArgs({ args, options: { node: { type: "boolean" } } });
  await build();
  await (await import("./wasm.mjs")).buildWasm({ conformance: join(root, "dist/conformance") });
  if (values.node) return runNodeTests("Node tests", "tests/node");

  if (!findChromium())
    await runPackage("Installing Chromium", "@playwright/test", ["install", "--no-shell", "chromium"]);
  await run("Rust tests", "cargo", ["test", "--locked"]);
  await runNodeTests("Node tests", "tests/node");
  await runNodeTests("Package tests", "tests/package");
  await runPackage("Browser tests", "@playwright/test", ["test"]);
}

/**
 * @param {string} label
 * @param {string} folder
 */
function runNodeTests(label, folder) {
  // Node 20 expands no patterns.
  const files = readdirSync(join(root, folder)).filter((file) => file.endsWith(".test.mjs"));
  return run(label, process.execPath, ["--test", ...files.map((file) => join(folder, file))]);
}

await whenMain(import.meta.url, test);

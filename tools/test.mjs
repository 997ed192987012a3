// `npm test`: builds everything, then runs the Rust, Node and browser tests.

import { readdirSync } from "node:fs";
import { join } from "node:path";
import { build } from "./build.mjs";
import { findChromium } from "./lib/chromium.mjs";
import { root, run, whenMain } from "./lib/run.mjs";
import { runPackage } from "./setup.mjs";

async function test() {
  await build();
  if (!findChromium())
    await runPackage("Installing Chromium", "@playwright/test", ["install", "--no-shell", "chromium"]);

  await (await import("./wasm.mjs")).buildWasm({ conformance: join(root, "dist/conformance") });

  await run("Rust tests", "cargo", ["test", "--locked"]);
  // Node 20 expands no patterns.
  const nodeTests = readdirSync(join(root, "tests/node")).filter((file) => file.endsWith(".test.mjs"));
  await run("Node tests", process.execPath, ["--test", ...nodeTests.map((file) => join("tests/node", file))]);
  await runPackage("Browser tests", "@playwright/test", ["test"]);
}

await whenMain(import.meta.url, test);

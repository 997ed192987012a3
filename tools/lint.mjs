// `npm run lint`: formatting, lints and types. A warning fails.

import { build } from "./build.mjs";
import { checkCycles } from "./cycles.mjs";
import { run, whenMain } from "./lib/run.mjs";
import { checkNotices } from "./notices.mjs";
import { runPackage } from "./setup.mjs";

const STRICT = ["--locked", "--", "--deny", "warnings"];

async function lint() {
  checkCycles();
  // The TypeScript types of the core come out of the wasm build.
  await build();
  await run("rustfmt", "cargo", ["fmt", "--all", "--check"]);
  // It is no member of the workspace, so `--all` passes it by.
  await run("rustfmt, bindgen", "cargo", ["fmt", "--manifest-path", "tools/bindgen/Cargo.toml", "--check"]);
  await run("Clippy, native", "cargo", ["clippy", "--workspace", "--all-targets", ...STRICT]);
  await run("Clippy, wasm", "cargo", ["clippy", "--target", "wasm32-unknown-unknown", "--all-features", ...STRICT]);
  await runPackage("Biome", "@biomejs/biome", ["ci", "--error-on-warnings"]);
  await runPackage("TypeScript", "typescript", ["--project", "tsconfig.json"]);
  await runPackage("publint", "publint", ["--strict", "--pack", "npm"]);
  await runPackage("Mozilla's add-on linter", "addons-linter", ["--warnings-as-errors", "dist/firefox"]);
  await checkNotices();
}

await whenMain(import.meta.url, lint);

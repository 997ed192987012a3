import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync } from "node:fs";
import { copyFile, mkdir, readFile, rm, writeFile } from "node:fs/promises";
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { cachePath } from "./lib/cache.mjs";
import { withoutRelaxedSimd } from "./lib/plain-wasm.mjs";
import { root, run, whenMain } from "./lib/run.mjs";

const TARGET = "wasm32-unknown-unknown";

/**
 * Builds the two wasm modules into `dist/lib`, and the bindings that serve both into `js/wasm`.
 * @param {object} [options]
 * @param {string} [options.conformance] a folder that gets all of these instead, with the store's conformance suite
 */
export async function buildWasm({ conformance } = {}) {
  await installTarget();
  const built = await build(conformance ? "conformance" : "", await installBindgen());
  const bindings = conformance ?? join(root, "js", "wasm");
  const modules = conformance ?? join(root, "dist", "lib");
  for (const folder of [bindings, modules]) await mkdir(folder, { recursive: true });
  for (const file of ["aforesaid.js", "aforesaid.d.ts"]) await copyFile(join(built, file), join(bindings, file));
  const relaxed = await readFile(join(built, "aforesaid_bg.wasm"));
  await writeFile(join(modules, "aforesaid-relaxed.wasm"), relaxed);
  await writeFile(join(modules, "aforesaid.wasm"), withoutRelaxedSimd(relaxed));
}

async function installTarget() {
  if (existsSync(rustc("--print", "target-libdir", "--target", TARGET))) return;
  await run("Installing Rust's wasm target", "rustup", ["target", "add", TARGET]);
}

/** @param {...string} args */
function rustc(...args) {
  try {
    return execFileSync("rustc", args, { cwd: root, encoding: "utf8" }).trim();
  } catch (cause) {
    throw new Error("rustc does not run: install Rust from https://rustup.rs", { cause });
  }
}

/** Compiles `tools/bindgen`, once for each state of its source. */
async function installBindgen() {
  const source = join(root, "tools", "bindgen");
  const hash = createHash("sha256");
  for (const file of ["Cargo.lock", "main.rs"]) hash.update(await readFile(join(source, file)));
  const folder = cachePath("tools", `bindgen-${hash.digest("hex").slice(0, 12)}`);
  const program = join(folder, "bin", process.platform === "win32" ? "bindgen.exe" : "bindgen");
  if (!existsSync(program)) {
    await run("Compiling wasm-bindgen (once)", "cargo", ["install", "--path", source, "--locked", "--root", folder]);
  }
  return program;
}

/**
 * Returns a folder with the module and its bindings.
 * @param {string} features
 * @param {string} bindgen
 */
async function build(features, bindgen) {
  const args = ["--lib", "--crate-type", "cdylib", "--release", "--target", TARGET, "--features", features];
  // Only for wasm, where size matters: `tools/no-inventory/lib.rs` says why.
  const override = ["--config", 'paths = ["tools/no-inventory"]'];
  // Panic messages name their files. A store that rebuilds the source must get the same bytes in another home.
  const remap = `--remap-path-prefix=${process.env.CARGO_HOME ?? join(homedir(), ".cargo")}=cargo`;
  const anywhere = ["--config", `target.${TARGET}.rustflags = ${JSON.stringify([remap])}`];
  await run("Compiling the core to wasm", "cargo", ["rustc", ...args, ...override, ...anywhere]);

  const target = resolve(root, process.env.CARGO_TARGET_DIR ?? "target", TARGET);
  const compiled = join(target, "release", "aforesaid.wasm");
  const folder = join(target, "bound", features || "default");
  const hash = createHash("sha256").update(bindgen);
  const stamp = join(folder, hash.update(await readFile(compiled)).digest("hex"));
  if (!existsSync(stamp)) {
    await rm(folder, { recursive: true, force: true });
    await run("Generating its bindings", bindgen, [compiled, folder]);
    await writeFile(stamp, "");
  }
  return folder;
}

await whenMain(import.meta.url, (args) =>
  buildWasm(parseArgs({ args, options: { conformance: { type: "string" } } }).values),
);

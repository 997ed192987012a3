// What has to be there before any other tool can load. It imports nothing from npm.

import { existsSync, readFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { root, run } from "./lib/run.mjs";

/**
 * Installs the npm packages, unless those of the lock file are there already.
 * @param {string[]} [needed] optional ones that should be there too: npm leaves out any that fails to compile
 */
export async function installPackages(needed = []) {
  /** @type {Record<string, { version: string, optional?: boolean }>} */
  const locked = readJson("package-lock.json").packages;
  // npm writes this last, so an install that was cut short has none.
  const installed = readJson("node_modules/.package-lock.json")?.packages ?? {};
  const wanted = Object.entries(locked).filter(
    ([path, { optional }]) => path && (!optional || needed.includes(basename(path))),
  );
  if (wanted.every(([path, { version }]) => installed[path]?.version === version)) return;

  // SQLite compiles where its binary cannot be downloaded, and then Node's headers cannot be either.
  const prefix = dirname(dirname(process.execPath));
  const headers = existsSync(join(prefix, "include/node/node.h")) ? { npm_config_nodedir: prefix } : {};
  await run("Installing the npm packages", "npm", ["ci", "--include=dev", "--no-audit", "--no-fund"], {
    env: { ...headers, ...process.env },
    // On Windows npm is a batch file.
    shell: process.platform === "win32",
  });
}

/**
 * Runs a package's program with this Node, which needs no shell on any system.
 * @param {string} label
 * @param {string} name the package
 * @param {string[]} args
 * @param {import("node:child_process").SpawnOptions} [options]
 */
export function runPackage(label, name, args, options) {
  const [program = ""] = Object.values(readJson(`node_modules/${name}/package.json`).bin);
  return run(label, process.execPath, [join(root, "node_modules", name, program), ...args], options);
}

/** @param {string} path from the repository's root */
export function readJson(path) {
  const file = join(root, path);
  return existsSync(file) ? JSON.parse(readFileSync(file, "utf8")) : undefined;
}

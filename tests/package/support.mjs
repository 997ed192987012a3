import assert from "node:assert/strict";
import { cpSync, existsSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { root } from "../../tools/lib/run.mjs";
import { readJson } from "../../tools/setup.mjs";
import { newPath, run } from "../node/support.mjs";

/** What the command prints. It must succeed. */
export async function output(cwd, command, args, env) {
  // What `npm test` tells its scripts about this checkout would mislead another npm.
  const outside = Object.entries(process.env).filter(([name]) => !/^npm_(package|config_local|command)/.test(name));
  const { status, out, err } = await run(command, args, { cwd, env: { ...Object.fromEntries(outside), ...env } });
  assert.equal(status, 0, `${command} ${args.join(" ")}\n${out}${err}`);
  return out;
}

/** A new project outside the checkout, with the package installed from `source`, and a copy of the examples. */
export async function projectWith(source, flags = [], env = {}) {
  const project = newPath();
  cpSync(join(root, "examples"), project, { recursive: true });
  writeFileSync(join(project, "package.json"), JSON.stringify({ private: true, type: "module" }));
  const args = ["install", source, "--prefer-offline", "--no-audit", "--no-fund", ...flags];
  await output(project, "npm", args, { ...(await prebuiltSqlite()), ...env });
  return project;
}

/** Offers SQLite's install script the checkout's binary, which saves it a download or a minute's compiling. */
async function prebuiltSqlite() {
  const binary = "build/Release/better_sqlite3.node";
  if (!existsSync(join(root, "node_modules/better-sqlite3", binary))) return {};
  const folder = newPath();
  mkdirSync(folder);
  const { version } = readJson("node_modules/better-sqlite3/package.json");
  const name = `better-sqlite3-v${version}-node-v${process.versions.modules}-${process.platform}-${process.arch}.tar.gz`;
  const args = ["-czf", join(folder, name), binary];
  await output(join(root, "node_modules/better-sqlite3"), "tar", args);
  return { npm_config_better_sqlite3_local_prebuilds: folder };
}

/** The Node example stores a chat and recalls from it, and the command line then finds the same memory. */
export async function assertMainJob(project) {
  const [queue, invoices, pancakes] = (await output(project, "node", ["remember.mjs", "store"])).split("\n\n");
  assert.match(queue, /\[decision\] .*BullMQ/);
  assert.match(invoices, /\[已知记忆\].*\n.*每月一号/);
  assert.match(pancakes, /\(nothing\)$/);
  const recall = ["--no", "--", "aforesaid", "--store", "store", "recall", "What is the photo resizer's job queue?"];
  assert.match(await output(project, "npx", recall), /BullMQ/);
}

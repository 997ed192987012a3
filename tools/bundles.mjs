// Lays out the Claude Code plugin and the Claude Desktop bundle. Each holds the server, and needs no npm package.

import { cp, mkdir, rm, writeFile } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { build } from "esbuild";
import { LICENCES } from "./lib/app.mjs";
import { root } from "./lib/run.mjs";
import { readJson } from "./setup.mjs";

const { version, description, license } = readJson("package.json");
const FOR_NODE = /^lib$|^node-.*\.js$|\.wasm$/;
/** A client fills in its own variables. @param {string} name */
const variable = (name) => `\${${name}}`;

const DESKTOP_MANIFEST = {
  manifest_version: "0.3",
  name: "aforesaid",
  display_name: "Aforesaid",
  version,
  description,
  author: { name: "Aforesaid" },
  license,
  icon: "icon.png",
  server: {
    type: "node",
    entry_point: "lib/server.js",
    mcp_config: {
      command: "node",
      args: [`${variable("__dirname")}/lib/server.js`],
      env: { AFORESAID_SCOPE: variable("user_config.scope") },
    },
  },
  tools: [
    { name: "recall_memories", description: "Gives the memories that help with a prompt" },
    { name: "search_memory", description: "Searches memories and earlier chats" },
    { name: "save_memory", description: "Saves something that you decided or asked to be remembered" },
    { name: "delete_memory", description: "Takes a memory out of use; you can restore it" },
  ],
  user_config: {
    scope: { type: "string", title: "Scope", description: "Which memories Claude sees", default: "default" },
  },
  compatibility: { runtimes: { node: ">=22.13.0" } },
};

/** @param {string} folder */
export async function layOutPlugin(folder) {
  await layOutServer(folder);
  await cp(join(root, "plugin"), folder, { recursive: true });
  const manifest = ".claude-plugin/plugin.json";
  await writeJson(join(folder, manifest), { ...readJson(`plugin/${manifest}`), version });
  const args = [`${variable("CLAUDE_PLUGIN_ROOT")}/lib/server.js`, "--claude-code"];
  await writeJson(join(folder, ".mcp.json"), { mcpServers: { memory: { command: "node", args } } });
}

/** @param {string} folder */
export async function layOutDesktopBundle(folder) {
  await layOutServer(folder);
  await cp(join(root, "www/static/icon-512.png"), join(folder, "icon.png"));
  await writeJson(join(folder, "manifest.json"), DESKTOP_MANIFEST);
}

/** @param {string} folder */
async function layOutServer(folder) {
  await rm(folder, { recursive: true, force: true });
  const lib = join(folder, "lib");
  await cp(join(root, "dist/lib"), lib, { recursive: true, filter: (file) => FOR_NODE.test(basename(file)) });
  await cp(join(root, "dist/model"), join(folder, "model"), { recursive: true, dereference: true });
  for (const file of LICENCES) await cp(join(root, file), join(folder, file));
  await writeJson(join(lib, "package.json"), { type: "module" });
  await build({
    absWorkingDir: root,
    entryPoints: { server: "js/mcp/standalone.ts" },
    outdir: lib,
    bundle: true,
    format: "esm",
    platform: "node",
    target: "node20",
  });
}

/**
 * @param {string} file
 * @param {object} value
 */
async function writeJson(file, value) {
  await mkdir(dirname(file), { recursive: true });
  await writeFile(file, `${JSON.stringify(value, null, 2)}\n`);
}

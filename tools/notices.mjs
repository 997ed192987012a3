// `node tools/notices.mjs` writes THIRD-PARTY-NOTICES.md from the licences of what ships. The lint checks that it is current.

import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { announce, root, whenMain } from "./lib/run.mjs";
import { readJson } from "./setup.mjs";

/** @typedef {{ name: string, version: string, licence: string, folder: string }} Component */

const NOTICES = join(root, "THIRD-PARTY-NOTICES.md");

/** Bundled into the library, the extension, the page or the release's servers. npm installs the rest with their licences. */
const BUNDLED = [
  "@modelcontextprotocol/core",
  "@modelcontextprotocol/server",
  "@noble/ciphers",
  "@noble/curves",
  "@noble/hashes",
  "@noble/post-quantum",
  "@preact/signals",
  "@preact/signals-core",
  "@scure/base",
  "@tanstack/virtual-core",
  "@zip.js/zip.js",
  "age-encryption",
  "birpc",
  "preact",
  "zod",
];

const INTRODUCTION = `# Third-party notices

Aforesaid's extension, page, package, plugin and bundle hold the work below. Where a component offers a choice of licences that includes
Apache-2.0, it is used under that one, whose text is in \`LICENSE-APACHE\`. Every other licence text is at the end.
\`node tools/notices.mjs\` writes this file.

## The model

[granite-embedding-97m-multilingual-r2](https://huggingface.co/ibm-granite/granite-embedding-97m-multilingual-r2), by IBM,
under Apache-2.0. It is modified: its weights are tuned and quantised, and its graph and tokenizer are repacked.

It was tuned on model-written text, and on users' turns from these sets, with model-made labels:

- Chatbot Arena Conversations, by LMSYS Org (Zheng et al., arXiv:2306.05685), under CC BY 4.0.
- WildChat, by the Allen Institute for AI (Zhao et al., arXiv:2405.01470), under ODC-BY 1.0.
- OpenAssistant Conversations, by LAION and its volunteers (Köpf et al., arXiv:2304.07327), under Apache-2.0.

## Data

Tables for normalising, segmenting and matching text derive from the Unicode Character Database, and the table of Traditional
and Simplified characters from its Unihan database. Both are © Unicode, Inc., under the Unicode licence, whose text is at the end.

## Rust's standard library

It is linked into the wasm modules, and is © the Rust Project Developers, under MIT OR Apache-2.0.`;

/** @returns {Component[]} the crates that are linked into the wasm module */
function crates() {
  const cargo = (/** @type {string} */ command) =>
    execFileSync("cargo", `${command} --locked`.split(" "), { cwd: root, encoding: "utf8", maxBuffer: 1 << 28 });
  const tree = cargo("tree --target wasm32-unknown-unknown --edges normal,no-proc-macro --prefix none");
  const linked = new Set(tree.split("\n").map((line) => line.split(" ", 2).join(" ")));
  /** @type {{ name: string, version: string, license: string, repository: string, source: string | null, manifest_path: string }[]} */
  const packages = JSON.parse(cargo("metadata --format-version 1")).packages;
  return packages
    .filter(({ name, version, source }) => source && linked.has(`${name} v${version}`))
    .map(({ name, version, license, repository, manifest_path }) => {
      // A crate may leave its licence to another that is published from the same repository.
      const siblings = packages.filter((other) => other.repository === repository).map((other) => other.manifest_path);
      const folders = [manifest_path, ...siblings].map((manifest) => dirname(manifest));
      const folder = folders.find((path) => readdirSync(path).some((file) => /^licen[cs]e/i.test(file)));
      return { name, version, licence: license, folder: folder ?? dirname(manifest_path) };
    });
}

/** @returns {Component[]} */
function npmPackages() {
  return BUNDLED.map((name) => {
    const { version, license } = readJson(`node_modules/${name}/package.json`);
    return { name, version, licence: license, folder: join(root, "node_modules", name) };
  });
}

/** @param {Component} component */
function textsToReproduce({ name, licence, folder }) {
  const coveredByApache = licence.includes("Apache-2.0") && !licence.includes(" AND ");
  const wanted = coveredByApache ? /^notice/i : /^(notice|licen[cs]e)(?!.*apache)/i;
  const shipped = readdirSync(folder, { recursive: true, encoding: "utf8" }).filter((file) => !file.startsWith("test"));
  const files = shipped.filter((file) => wanted.test(basename(file)));
  if (!coveredByApache && files.length === 0) throw new Error(`${name} (${licence}) comes with no licence text`);
  return files.sort().map((file) => readText(join(folder, file)));
}

/** @param {string} file */
function readText(file) {
  return readFileSync(file, "utf8").replaceAll("\r\n", "\n").trim();
}

/** @param {Component[]} components */
function table(components) {
  const rows = components.map(({ name, version, licence }) => `| ${name} | ${version} | ${licence} |`);
  return ["| Name | Version | Licence |", "|---|---|---|", ...rows].join("\n");
}

function notices() {
  const [rust, npm] = [crates(), npmPackages()];
  /** @type {Map<string, Set<string>>} */
  const users = new Map([[readText(join(root, "tools/unicode-licence.txt")), new Set(["Unicode data"])]]);
  for (const component of [...npm, ...rust]) {
    for (const text of textsToReproduce(component)) users.set(text, new Set(users.get(text)).add(component.name));
  }
  const texts = [...users].map(([text, names]) => `### ${[...names].join(", ")}\n\n\`\`\`\`text\n${text}\n\`\`\`\``);
  const sections = [INTRODUCTION, "## npm packages", table(npm), "## Rust crates", table(rust), "## Licence texts"];
  return [...sections, ...texts].join("\n\n");
}

export async function checkNotices() {
  announce("Third-party notices");
  if (readText(NOTICES) !== notices())
    throw new Error("THIRD-PARTY-NOTICES.md is out of date: run node tools/notices.mjs");
}

await whenMain(import.meta.url, async () => writeFileSync(NOTICES, `${notices()}\n`));

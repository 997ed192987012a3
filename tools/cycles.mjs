// Fails if the top-level modules of src/ use one another in a cycle.
//
// It follows paths alone, so it also fails if a module adds methods to a type of another: calls to those have no path.

import { readdirSync, readFileSync } from "node:fs";
import { join, sep } from "node:path";
import { announce, root, whenMain } from "./lib/run.mjs";

const COMMENT_OR_LITERAL = /\/\/.*|\br(#*)"[\s\S]*?"\1|"(?:\\[\s\S]|[^"\\])*"|'(?:\\.|[^'\\])'/g;

/** @typedef {{ file: string, module: string, depth: number, code: string }} Source */
/** @typedef {Map<string, Map<string, string>>} Uses for each module, those that it uses, each with a file that does */

/**
 * The first segment of each path in a use tree.
 * @param {string} tree the text after a `::`
 */
function firstSegments(tree) {
  if (!tree.startsWith("{")) return tree.match(/^\w+/) ?? [];
  const segments = [];
  let depth = 0;
  for (const [token, name] of tree.matchAll(/[{,]\s*(\w*)|\}/g)) {
    if (token.startsWith("{")) depth += 1;
    if (token === "}" && --depth === 0) break;
    if (depth === 1 && name) segments.push(name);
  }
  return segments;
}

/**
 * Each Rust file but `lib.rs`.
 * @param {string} folder
 * @returns {Source[]}
 */
function sources(folder) {
  const files = readdirSync(folder, { recursive: true, encoding: "utf8" }).filter(
    (file) => file.endsWith(".rs") && file !== "lib.rs",
  );
  return files.sort().map((file) => {
    const path = file.replace(/(\Wmod)?\.rs$/, "").split(sep);
    const code = readFileSync(join(folder, file), "utf8").replace(COMMENT_OR_LITERAL, "");
    return { file, module: path[0] ?? "", depth: path.length, code };
  });
}

/**
 * @param {Source[]} files
 * @param {string} lib the text of `lib.rs`, whose re-exports count as their modules
 * @returns {Uses}
 */
function dependencies(files, lib) {
  const exported = new Map();
  for (const [, module, tree = ""] of lib.matchAll(/^pub use (\w+)::([^;]+);/gm)) {
    for (const name of firstSegments(tree)) exported.set(name, module);
  }
  const uses = new Map(files.map(({ module }) => [module, new Map()]));
  for (const { file, module, depth, code } of files) {
    for (const match of code.matchAll(new RegExp(`\\bcrate::|(?:super::){${depth},}`, "g"))) {
      for (const name of firstSegments(code.slice(match.index + match[0].length))) {
        const used = exported.get(name) ?? name;
        if (used !== module && uses.has(used)) uses.get(module)?.set(used, file);
      }
    }
  }
  return uses;
}

/** @param {Uses} uses */
function cycles(uses) {
  /** @type {string[]} */
  const found = [];
  const done = new Set();
  /** @type {(module: string, trail: string[]) => void} */
  const visit = (module, trail) => {
    if (trail.includes(module)) {
      const steps = trail.slice(trail.indexOf(module)).map((user, at, cycle) => {
        const used = cycle[at + 1] ?? module;
        return `${uses.get(user)?.get(used)} uses ${used}`;
      });
      found.push(steps.join(", "));
    } else if (!done.has(module)) {
      for (const used of uses.get(module)?.keys() ?? []) visit(used, [...trail, module]);
      done.add(module);
    }
  };
  for (const module of uses.keys()) visit(module, []);
  return found;
}

/** @param {Source[]} files */
function foreignMethods(files) {
  return files.flatMap(({ file, module, code }) => {
    const own = files.filter((other) => other.module === module);
    const isOwn = (/** @type {string} */ type) =>
      own.some((other) => new RegExp(`\\b(struct|enum) ${type}\\b`).test(other.code));
    const types = [...code.matchAll(/^impl(?:<.*?>)? (\w+)(?:<[^<>]*>)? \{/gm)].map(([, type = ""]) => type);
    return types.filter((type) => !isOwn(type)).map((type) => `${file} adds methods to ${type}`);
  });
}

export function checkCycles(folder = join(root, "src")) {
  announce("Cycles among the Rust modules");
  const files = sources(folder);
  const faults = [
    ...cycles(dependencies(files, readFileSync(join(folder, "lib.rs"), "utf8"))),
    ...foreignMethods(files),
  ];
  if (faults.length > 0) throw new Error(`The modules must form a one-way stack:\n${faults.join("\n")}`);
}

await whenMain(import.meta.url, async ([folder]) => checkCycles(folder));

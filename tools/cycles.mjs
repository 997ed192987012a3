// Fails if the top-level modules of src/ use one another in a cycle.
//
// It reads paths, so it would miss a method that is added to a type from another module. So it also fails on those.

import { readdirSync, readFileSync } from "node:fs";
import { join, sep } from "node:path";
import { announce, root, whenMain } from "./lib/run.mjs";

const COMMENT_OR_LITERAL = /\/\/.*|\br(#*)"[\s\S]*?"\1|"(?:\\[\s\S]|[^"\\])*"|'(?:\\.|[^'\\])'/g;

/** The first segment of each path in `tree`, which is the text after a `::`. */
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

/** Each Rust file but `lib.rs`, with its module's path and its code. */
function sources(folder) {
  const files = readdirSync(folder, { recursive: true }).filter((file) => file.endsWith(".rs") && file !== "lib.rs");
  return files.sort().map((file) => ({
    file,
    path: file.slice(0, -3).split(sep).filter((part) => part !== "mod"),
    code: readFileSync(join(folder, file), "utf8").replace(COMMENT_OR_LITERAL, ""),
  }));
}

/** For each module, the modules that it uses, each with a file that does. */
function dependencies(files, lib) {
  const exported = new Map();
  for (const [, module, tree] of lib.matchAll(/^pub use (\w+)::([^;]+);/gm)) {
    for (const name of firstSegments(tree)) exported.set(name, module);
  }
  const uses = new Map(files.map(({ path }) => [path[0], new Map()]));
  for (const { file, path, code } of files) {
    for (const match of code.matchAll(new RegExp(`\\bcrate::|(?:super::){${path.length},}`, "g"))) {
      for (const name of firstSegments(code.slice(match.index + match[0].length))) {
        const used = exported.get(name) ?? name;
        if (used !== path[0] && uses.has(used)) uses.get(path[0]).set(used, file);
      }
    }
  }
  return uses;
}

function cycles(uses) {
  const [found, done] = [[], new Set()];
  const visit = (module, trail) => {
    if (trail.includes(module)) {
      const cycle = [...trail.slice(trail.indexOf(module)), module];
      found.push(cycle.slice(1).map((used, at) => `${uses.get(cycle[at]).get(used)} uses ${used}`).join(", "));
    } else if (!done.has(module)) {
      for (const used of uses.get(module).keys()) visit(used, [...trail, module]);
      done.add(module);
    }
  };
  for (const module of uses.keys()) visit(module, []);
  return found;
}

function foreignMethods(files) {
  return files.flatMap(({ file, path, code }) => {
    const own = files.filter((other) => other.path[0] === path[0]);
    const isOwn = (type) => own.some((other) => new RegExp(`\\b(struct|enum) ${type}\\b`).test(other.code));
    const types = [...code.matchAll(/^impl(?:<.*?>)? (\w+)(?:<[^<>]*>)? \{/gm)].map(([, type]) => type);
    return types.filter((type) => !isOwn(type)).map((type) => `${file} adds methods to ${type}`);
  });
}

export function checkCycles(folder = join(root, "src")) {
  announce("Cycles among the Rust modules");
  const files = sources(folder);
  const faults = [...cycles(dependencies(files, readFileSync(join(folder, "lib.rs"), "utf8"))), ...foreignMethods(files)];
  if (faults.length > 0) throw new Error(`The modules must form a one-way stack:\n${faults.join("\n")}`);
}

await whenMain(import.meta.url, () => checkCycles(process.argv[2]));

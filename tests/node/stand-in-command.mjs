// Takes the place of npm, cargo and the like in a page's samples. It checks that what they name exists, and runs only
// `npx aforesaid`.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { root } from "../../tools/lib/run.mjs";
import { readJson } from "../../tools/setup.mjs";

const [program, ...args] = process.argv.slice(2);
const [verb, ...rest] = args.filter((word) => !word.startsWith("-"));
const exists = (...paths) => paths.some((path) => existsSync(join(root, path)));
const valuesOf = (flag) => args.filter((_, index) => args[index - 1] === flag);

if (program === "npx" && verb === "aforesaid") {
  process.exit(spawnSync(verb, args.slice(args.indexOf(verb) + 1), { stdio: "inherit" }).status ?? 1);
} else if (program === "npx") {
  assert.ok(exists(`node_modules/.bin/${verb}`), `there is no program ${verb}`);
} else if (program === "npm" && !["install", "ci", "link", "pack", "rebuild"].includes(verb)) {
  const script = verb === "run" ? rest[0] : verb;
  assert.ok(script in readJson("package.json").scripts, `there is no script ${script}`);
} else if (program === "cargo") {
  const manifest = readFileSync(join(root, "Cargo.toml"), "utf8");
  for (const name of valuesOf("--example"))
    assert.ok(manifest.includes(`name = "${name}"`), `there is no example ${name}`);
  for (const name of valuesOf("--test"))
    assert.ok(exists(`tests/${name}.rs`, `tests/${name}/main.rs`), `there is no test ${name}`);
}

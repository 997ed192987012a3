// A store's reviewer builds the source again, in a folder of their own, and expects the very same files.

import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { cpSync, mkdirSync, readdirSync, readFileSync, realpathSync, rmSync, symlinkSync } from "node:fs";
import { join, relative } from "node:path";
import { expect, test } from "@playwright/test";
import { LICENCES } from "../../tools/lib/app.mjs";
import { root } from "../../tools/lib/run.mjs";

const SOURCES = ["extension", "js", "ui", "www", "tools", "package.json", "tsconfig.json", ...LICENCES];

/** Bundles a copy of the source around the wasm that is already built, and gives the hash of each file. */
function buildIn(folder: string) {
  for (const source of SOURCES) cpSync(join(root, source), join(folder, source), { recursive: true });
  for (const made of ["dist/lib", "dist/model"]) mkdirSync(join(folder, made), { recursive: true });
  symlinkSync(realpathSync(join(root, "node_modules")), join(folder, "node_modules"), "junction");
  for (const tool of ["library", "extension"]) {
    execFileSync(process.execPath, [join(folder, `tools/${tool}.mjs`)], { cwd: folder, stdio: "pipe" });
  }
  const files = ["chrome", "firefox"]
    .flatMap((browser) => readdirSync(join(folder, "dist", browser), { recursive: true, withFileTypes: true }))
    .filter((entry) => entry.isFile())
    .map(({ parentPath, name }) => join(parentPath, name));
  const hashOf = (file: string) => createHash("sha256").update(readFileSync(file)).digest("hex");
  const hashes = Object.fromEntries(files.map((file) => [relative(folder, file), hashOf(file)]));
  rmSync(folder, { recursive: true });
  return hashes;
}

test("two builds of the bundles in different folders give identical files", () => {
  // At one depth, since a bundle names its packages by their relative paths, and these are linked rather than installed.
  const [one, other] = ["one", "another folder"].map((name) => buildIn(test.info().outputPath(name)));
  expect(Object.keys(one)).toContain(join("dist/firefox/content.js"));
  expect(other).toEqual(one);
});

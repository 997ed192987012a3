// Runs the code samples of every page. `docs/internals/development.md` has the rules; PAGE=… picks one page.

import assert from "node:assert/strict";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { root } from "../../tools/lib/run.mjs";
import { Scratch } from "./scratch.mjs";

const FENCE = /^( *)(`{3,})(.*)\n([\s\S]*?)^\1\2$/gm;
const NOT_CODE = ["", "text", "markdown", "toml"];

const pagesIn = (folder) =>
  readdirSync(join(root, folder))
    .filter((file) => file.endsWith(".md") && file !== "THIRD-PARTY-NOTICES.md")
    .map((file) => join(folder, file));
const pages = process.env.PAGE
  ? [process.env.PAGE]
  : [".", "docs", "docs/internals", "examples", "rules", "training", "bench/sets", "fuzz"]
      .filter((folder) => existsSync(join(root, folder)))
      .flatMap(pagesIn);

function samplesOf(page) {
  const text = readFileSync(join(root, page), "utf8");
  const samples = [...text.matchAll(FENCE)].map(({ 3: info, 4: code, index }) => ({
    language: info.split(" ")[0],
    from: info.match(/\bfrom=(\S+)/)?.[1],
    code,
    line: text.slice(0, index).split("\n").length,
  }));
  return samples.filter(({ language }) => !NOT_CODE.includes(language));
}

const squeezed = (code) => code.replace(/\s+/g, " ").trim();

async function runSample(scratch, { language, from, code }) {
  if (from) {
    assert.match(from, /^(examples|tests)\//, "only examples and tests are run");
    assert.ok(squeezed(readFileSync(join(root, from), "utf8")).includes(squeezed(code)), `it is not part of ${from}`);
  } else if (language === "json") {
    JSON.parse(code);
  } else {
    assert.ok(["js", "ts", "sh"].includes(language), `${language} cannot be run here: quote it with from=FILE`);
    const { status, out, err } = await scratch[language](code);
    assert.equal(status, 0, out + err);
  }
}

for (const page of pages) {
  const samples = samplesOf(page);
  if (samples.length === 0) continue;
  test(`the samples of ${page} run`, async (t) => {
    const scratch = await Scratch.make();
    t.after(() => scratch.close());
    for (const sample of samples) await t.test(`${page}:${sample.line}`, () => runSample(scratch, sample));
  });
}

test("a sample that is wrong is caught", async (t) => {
  const scratch = await Scratch.make();
  t.after(() => scratch.close());
  const wrong = [
    [{ language: "js", code: 'await memory.recall("Hi", { scop: "work" });' }, /scop/],
    [{ language: "ts", code: "const text: string = (await memory.list()).length;" }, /TS2322/],
    [{ language: "sh", code: "aforesaid recollect\necho done" }, /recollect/],
    [{ language: "sh", code: "npm run nothing" }, /no script/],
    [{ language: "sh", code: "cargo test --test nothing" }, /no test/],
    [{ language: "sh", code: "curl https://example.invalid" }, /address/],
    [{ language: "json", code: "{,}" }, /JSON/],
    [{ language: "rust", code: "fn main() {}" }, /cannot be run/],
    [{ language: "rust", from: "examples/recall.rs", code: "fn nothing() {}" }, /not part of/],
  ];
  for (const [sample, cause] of wrong) await assert.rejects(runSample(scratch, sample), cause);
});

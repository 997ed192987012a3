// The packer's way to run a pack: prints the vectors of `ordinary.txt` in each of its spaces, by the built wasm module.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { initSync, ModelLoader } from "../../js/wasm/aforesaid.js";
import { root } from "../lib/run.mjs";

const TOKENS = 128;

const read = (/** @type {string} */ file) => readFileSync(join(process.argv[2] ?? "", file));
initSync({ module: readFileSync(join(root, "dist/lib/aforesaid.wasm")) });
const loader = new ModelLoader(read("pack.json"), read("model.onnx"));
loader.append(read("weights.bin"));
const model = loader.finish();

/** Everyday messages in English and Chinese, one a line. */
const texts = readFileSync(new URL("ordinary.txt", import.meta.url), "utf8")
  .trimEnd()
  .split("\n");
const spaces = model.isTuned ? [false, true] : [false];
console.log(JSON.stringify(spaces.map((forHelp) => [...model.embed(texts, TOKENS, forHelp)])));

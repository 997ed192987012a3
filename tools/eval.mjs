import { resolve } from "node:path";
import { cachePath } from "./lib/cache.mjs";
import { run, whenMain } from "./lib/run.mjs";
import { buildModel } from "./model.mjs";
import { buildWasm } from "./wasm.mjs";

await whenMain(import.meta.url, async ([folder, ...rest]) => {
  if (!folder || folder.startsWith("-")) throw new Error("usage: npm run eval -- FOLDER [--quick] [--errors] [--help]");
  await buildWasm();
  await buildModel();
  const args = [resolve(process.env.INIT_CWD ?? ".", folder), "--cache", cachePath("vectors"), ...rest];
  await run("Scoring the defaults", "cargo", ["run", "--quiet", "--example", "eval", "--", ...args]);
});

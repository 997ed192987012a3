// `npm run bench -- FOLDER`: the built library beside its peers. docs/performance.md has the method.
import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { build } from "../../tools/build.mjs";
import { root, run, whenMain } from "../../tools/lib/run.mjs";

const USAGE = "usage: npm run bench -- FOLDER [--json] [--only PART,…], where FOLDER holds data/";

await whenMain(import.meta.url, async (args) => {
  const options = /** @type {const} */ ({ json: { type: "boolean" }, only: { type: "string" } });
  const { values, positionals } = parseArgs({ args, options, allowPositionals: true });
  const data = resolve(process.env.INIT_CWD ?? ".", positionals[0] ?? "", "data");
  if (!existsSync(data)) throw new Error(USAGE);
  await build();
  const here = join(root, "bench", "speed");
  if (!existsSync(join(here, "node_modules"))) {
    await run("Installing the peers", "npm", ["ci", "--ignore-scripts"], {
      cwd: here,
      stdio: ["ignore", 2, 2],
      shell: process.platform === "win32",
    });
  }
  const { embeddingRows } = await import("./embedding.mjs");
  const { STORE_PARTS, runStoreParts } = await import("./store.mjs");
  const { commandRows } = await import("./commands.mjs");
  const { hookRows } = await import("./hook.mjs");

  const all = ["embedding", ...Object.keys(STORE_PARTS), "commands", "hook"];
  const parts = values.only?.split(",") ?? all;
  if (parts.some((part) => !all.includes(part))) throw new Error(`--only takes some of ${all.join(", ")}`);
  /** @type {Record<string, object[]>} */
  const results = {};
  const report = (/** @type {string} */ part, /** @type {object[]} */ rows) => {
    results[part] = rows;
    if (!values.json)
      console.table(
        JSON.parse(
          JSON.stringify(rows, (_, value) => (typeof value === "number" ? Number(value.toPrecision(3)) : value)),
        ),
      );
  };
  if (parts.includes("embedding")) report("embedding", await embeddingRows(data));
  if (parts.some((part) => part in STORE_PARTS)) await runStoreParts(data, parts, report);
  if (parts.includes("commands")) report("commands", await commandRows(data));
  if (parts.includes("hook")) report("hook", await hookRows(data));
  if (values.json) console.log(JSON.stringify(results, null, 2));
});

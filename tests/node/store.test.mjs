import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";
import { initSync, Store } from "../../dist/conformance/aforesaid.js";
import { newPath } from "./support.mjs";

const built = new URL("../../dist/conformance/", import.meta.url);
const outfile = fileURLToPath(new URL("sqlite.js", built));
const entryPoints = [fileURLToPath(new URL("../../js/node/sqlite.ts", import.meta.url))];
await build({ entryPoints, outfile, bundle: true, format: "esm", platform: "node", packages: "external" });
const { openSqlite } = await import(new URL("sqlite.js", built));
initSync({ module: readFileSync(new URL("aforesaid.wasm", built)) });

test("SQLite conforms to the store's contract", async (t) => {
  const sqlite = openSqlite(newPath());
  t.after(() => sqlite.close());
  await Store.inHost(sqlite).checkConformance();
  assert.ok(sqlite.revision() > 0);
});

// The two SQLite drivers. Where this Node has only one, OTHER_NODE may name a Node that has the other.

import assert from "node:assert/strict";
import { cpSync, existsSync, mkdirSync, readdirSync, statSync, writeFileSync } from "node:fs";
import { isBuiltin } from "node:module";
import { join } from "node:path";
import { test } from "node:test";
import { build } from "esbuild";
import { root } from "../../tools/lib/run.mjs";
import { Database } from "../sqlite.mjs";
import { CLI, cli, newPath, opened, run } from "./support.mjs";

const WITHOUT_BUILT_IN = "--no-experimental-sqlite";
const WHICH_DRIVER = `
  if (process.getBuiltinModule("node:sqlite")) console.log("node:sqlite");
  else new (require("better-sqlite3"))(":memory:"), console.log("better-sqlite3");`;

/** For each driver that is present, a way to run Node so that the library takes it. */
async function nodesByDriver() {
  const nodes = {};
  for (const program of [process.execPath, process.env.OTHER_NODE].filter(Boolean)) {
    for (const NODE_OPTIONS of ["", WITHOUT_BUILT_IN]) {
      const node = (...args) => run(program, args, { cwd: root, env: { ...process.env, NODE_OPTIONS } });
      const { status, out } = await node("--eval", WHICH_DRIVER);
      if (status === 0) nodes[out.trim()] ??= node;
    }
  }
  return nodes;
}

test("a store that either driver wrote opens in the other, with a log that a kill left", async (t) => {
  const nodes = await nodesByDriver();
  const missing = ["node:sqlite", "better-sqlite3"].find((driver) => !nodes[driver]);
  if (missing) return t.skip(`${missing} is not present: set OTHER_NODE to a Node that has it`);
  const write = `
    import { open } from "aforesaid";
    const [, store, text] = process.argv;
    await (await open({ store, model: null })).remember(text);
    process.kill(process.pid, "SIGKILL");`;
  const texts = ["Standups are on Mondays", "发票每月一号寄出"];
  for (const [first, second] of [Object.values(nodes), Object.values(nodes).reverse()]) {
    const store = newPath();
    for (const [turn, node] of [first, second].entries()) {
      assert.equal((await node("--input-type=module", "--eval", write, store, texts[turn])).err, "");
      assert.ok(statSync(join(store, "aforesaid.sqlite-wal")).size > 0);
    }
    for (const node of [first, second]) {
      const { out, err } = await node(CLI, "--store", store, "--json", "list");
      assert.deepEqual([new Set(JSON.parse(out).map(({ text }) => text)), err], [new Set(texts), ""]);
    }
    assert.equal((await first(CLI, "--store", store, "check")).status, 0);
  }
});

test("the driver says nothing on standard error", async () => {
  const { status, err } = await cli(newPath(), "list");
  assert.deepEqual([status, err], [0, ""]);
});

test("with no package installed, Node's own SQLite serves, and without that the error says what to do", async () => {
  const folder = newPath();
  cpSync(join(root, "dist/lib"), folder, { recursive: true });
  writeFileSync(join(folder, "package.json"), '{ "type": "module" }');
  const source = `
    import { open } from "./node.js";
    await open({ store: "store", model: null }).then(
      (memory) => memory.remember("Standups are on Mondays").then(({ text }) => console.log(text)),
      ({ code, message }) => console.log(code, message),
    );`;
  const attempt = (NODE_OPTIONS) =>
    run(process.execPath, ["--input-type=module", "--eval", source], {
      cwd: folder,
      env: { ...process.env, NODE_OPTIONS, NODE_PATH: "" },
    });
  const { out } = await attempt(isBuiltin("node:sqlite") ? WITHOUT_BUILT_IN : "");
  assert.match(out, /^storage_failed .*Cannot find module.*Use Node 24 or later.*npm install better-sqlite3@12/);
  assert.ok(!existsSync(join(folder, "store")));
  if (isBuiltin("node:sqlite")) assert.equal((await attempt("")).out, "Standups are on Mondays\n");
});

test("empty values and odd keys are kept, and a commit that fails leaves nothing", async (t) => {
  const outfile = join(root, "dist/conformance/rows.js");
  const entryPoints = [join(root, "js/node/sqlite.ts")];
  await build({ entryPoints, outfile, bundle: true, format: "esm", platform: "node" });
  const rows = (await import("../../dist/conformance/rows.js")).openSqlite(newPath());
  t.after(() => rows.close());
  const [empty, bytes] = [new Uint8Array(), Uint8Array.of(9, 0, 255).subarray(1)];
  assert.ok(rows.commit(0, Object.entries({ "1/": empty, "发票/😀": bytes }), true));
  assert.equal(rows.commit(0, [["late", bytes]], false), false);
  assert.throws(() => rows.commit(1, Object.entries({ half: bytes, bad: Symbol() }), false));
  assert.ok(rows.commit(1, [], false));
  const plain = (value) => value && [...value];
  assert.deepEqual(rows.get(["1/", "发票/😀", "late", "half"]).map(plain), [[], [0, 255], undefined, undefined]);
  assert.deepEqual(
    rows.range("", "\u{10ffff}", 2 ** 32 - 1).map(([key]) => key),
    ["1/", "发票/😀"],
  );
});

test("a write waits while another connection is writing", async (t) => {
  const store = newPath();
  const memory = await opened(t, { store, model: null });
  const other = new Database(join(store, "aforesaid.sqlite"));
  other.exec("PRAGMA busy_timeout = 30000; BEGIN IMMEDIATE");
  let isHeld = true;
  setTimeout(() => {
    isHeld = false;
    other.close();
  }, 1000);
  await memory.remember("Standups are on Mondays");
  assert.ok(!isHeld);
});

test("a new store's files are its user's alone, even in a folder that others can read", async (t) => {
  if (process.platform === "win32") return t.skip("Windows has no modes");
  const store = newPath();
  mkdirSync(store, { mode: 0o755 });
  await (await opened(t, { store, model: null })).remember("Standups are on Mondays");
  const files = readdirSync(store);
  assert.ok(files.includes("aforesaid.sqlite-wal"));
  for (const file of files) assert.equal(statSync(join(store, file)).mode & 0o777, 0o600, file);
});

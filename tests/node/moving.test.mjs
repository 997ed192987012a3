// The store on Windows, and its move out of AppData. The platform and the environment are passed in, so any system will do.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import * as fs from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { test } from "node:test";
import { open } from "aforesaid";
import { build } from "esbuild";
import { root } from "../../tools/lib/run.mjs";
import { CLI, newPath, run, script } from "./support.mjs";

const outfile = join(root, "dist/conformance/data-folder.js");
const entryPoints = [join(root, "js/node/data-folder.ts")];
await build({ entryPoints, outfile, bundle: true, format: "esm", platform: "node" });
const { findStore } = await import("../../dist/conformance/data-folder.js");

const FILE = "aforesaid.sqlite";
const [STANDUPS, PAYROLL] = ["Standups are on Mondays", "Payroll closes on the 25th"];
const skip = process.platform !== "linux" && "this needs Linux to stand in for Windows";

function newUser(LOCALAPPDATA = newPath()) {
  const env = { USERPROFILE: newPath(), LOCALAPPDATA };
  const [from, to] = [join(LOCALAPPDATA, "aforesaid"), join(env.USERPROFILE, ".aforesaid")];
  const pretend = 'data:text/javascript,Object.defineProperty(process, "platform", { value: "win32" })';
  const bin = newPath();
  fs.mkdirSync(bin);
  fs.writeFileSync(join(bin, "reg"), "#!/bin/sh\n", { mode: 0o755 });
  const cli = (...args) =>
    run("sh", ["-c", 'exec "$@" </dev/null', "sh", process.execPath, "--import", pretend, CLI, ...args], {
      cwd: bin,
      env: { ...env, HOME: env.USERPROFILE, PATH: bin + delimiter + process.env.PATH },
    });
  return { from, to, cli, find: async (named) => (await findStore(named, "win32", env)).folder };
}

async function using(store, work) {
  const memory = await open({ store, model: null });
  return work(memory).finally(() => memory.close());
}

const remember = (store, text) => using(store, (memory) => memory.remember(text));
const texts = (store) => using(store, async (memory) => (await memory.list()).map(({ text }) => text).sort());
const storeFiles = (folder) => fs.readdirSync(folder).filter((name) => name.startsWith("aforesaid."));

/** Leaves the write in the log. */
async function rememberAndDie(store, text) {
  const body = `await (await open({ store: input.store, model: null })).remember(input.text);
    process.kill(process.pid, "SIGKILL");`;
  await script(body, { store, text });
  assert.ok(fs.statSync(join(store, `${FILE}-wal`)).size > 0);
}

test("a new user's store is outside AppData, and one that is named stays where it is", async () => {
  const { from, to, find } = newUser();
  assert.deepEqual([await find(), fs.existsSync(from), fs.existsSync(to)], [to, false, false]);
  await remember(from, STANDUPS);
  const named = newPath();
  assert.deepEqual([await find(named), await find(":memory:"), storeFiles(from)], [named, ":memory:", [FILE]]);
  assert.equal((await findStore(undefined, "linux", { XDG_DATA_HOME: named })).folder, join(named, "aforesaid"));
});

test("a store is moved with what its log holds, once, and the cache is left", async () => {
  const { from, to, find } = newUser();
  await rememberAndDie(from, STANDUPS);
  fs.mkdirSync(join(from, "downloads"));
  // What is left of a store that the user deleted.
  await rememberAndDie(to, PAYROLL);
  fs.rmSync(join(to, FILE));
  assert.deepEqual(await Promise.all([find(), find(from), find(to)]), [to, to, to]);
  assert.deepEqual([await texts(to), storeFiles(from)], [[STANDUPS], []]);
  assert.deepEqual([fs.existsSync(join(from, "downloads")), fs.existsSync(join(to, "earlier-1"))], [true, false]);
});

test("a store is moved to another volume", { skip }, async (t) => {
  const volume = fs.mkdtempSync("/dev/shm/aforesaid-");
  t.after(() => fs.rmSync(volume, { recursive: true }));
  if (fs.statSync(volume).dev === fs.statSync(tmpdir()).dev) return t.skip("there is no second volume");
  const { from, to, find } = newUser(volume);
  await rememberAndDie(from, STANDUPS);
  assert.deepEqual([await find(), storeFiles(from), storeFiles(to)], [to, [], [FILE]]);
  assert.deepEqual(await texts(to), [STANDUPS]);
});

test("a store that another process has open is shared where it is, and moved later", async (t) => {
  const { from, to, find } = newUser();
  const source = `import { open } from "aforesaid";
    const memory = await open({ store: process.argv[1], model: null });
    process.stdin.on("data", (text) => memory.remember(String(text)).then(() => process.exit()));
    console.log("open");`;
  const other = spawn(process.execPath, ["--input-type=module", "--eval", source, from]);
  t.after(() => other.kill());
  await once(other.stdout, "data");
  assert.equal(await find(), from);
  await remember(from, STANDUPS);
  other.stdin.write(PAYROLL);
  await once(other, "close");
  assert.deepEqual([await find(), await texts(to)], [to, [PAYROLL, STANDUPS]]);
});

test("a move that was interrupted at any step is finished", async () => {
  const source = newPath();
  await remember(source, STANDUPS);
  const whole = fs.readFileSync(join(source, FILE));
  for (const [leaving, arrived] of [
    [true, {}],
    [true, { "aforesaid.arriving.partial": whole.subarray(0, 5000) }],
    [true, { "aforesaid.arriving": whole }],
    [false, { "aforesaid.arriving": whole }],
  ]) {
    const { from, to, find } = newUser();
    for (const folder of [from, to]) fs.mkdirSync(folder, { recursive: true });
    if (leaving) fs.writeFileSync(join(from, "aforesaid.leaving"), whole);
    for (const [name, bytes] of Object.entries(arrived)) fs.writeFileSync(join(to, name), bytes);
    assert.deepEqual([await find(), await texts(to), storeFiles(from), storeFiles(to)], [to, [STANDUPS], [], [FILE]]);
    assert.ok(!fs.existsSync(join(to, "earlier-1")));
  }
});

test("a file that is no store is left where it is", async () => {
  const { from, find } = newUser();
  const diary = "Dear diary,\n".repeat(999);
  fs.mkdirSync(from, { recursive: true });
  fs.writeFileSync(join(from, FILE), diary);
  assert.deepEqual([await find(), fs.readFileSync(join(from, FILE), "utf8")], [from, diary]);
});

test("with a store in both places both are kept, and the warning's commands merge them", { skip }, async () => {
  const { from, to, cli } = newUser();
  await remember(from, STANDUPS);
  await remember(to, PAYROLL);
  const { err } = await cli("list");
  const earlier = join(to, "earlier-1");
  assert.deepEqual([await texts(to), await texts(earlier), storeFiles(from)], [[PAYROLL], [STANDUPS], []]);
  for (const [, command] of err.matchAll(/`aforesaid (.*?)`/g)) await cli(...command.replaceAll('"', "").split(" "));
  fs.rmSync(earlier, { recursive: true });
  assert.deepEqual([await texts(to), (await cli("list")).err], [[PAYROLL, STANDUPS], ""]);
});

test("a connected browser follows the store, and can be removed", { skip }, async () => {
  const { from, to, cli } = newUser();
  const extension = newPath();
  fs.mkdirSync(join(from, "extension"), { recursive: true });
  fs.writeFileSync(join(from, "host-edge.json"), "{}");
  await using(from, (memory) => memory.remember(STANDUPS).then(() => memory.connect(join(from, "extension"))));
  // The store has not read this yet.
  await using(extension, (memory) => memory.remember(PAYROLL).then(() => memory.connect(join(from, "extension"))));

  assert.deepEqual([(await cli("list")).err, await texts(to)], ["", [PAYROLL, STANDUPS]]);
  assert.equal((await using(to, (memory) => memory.syncStatus())).local.folder, join(to, "extension"));
  // As the browser's launcher starts it.
  const { status } = await cli("--store", from, "host");
  assert.deepEqual([status, storeFiles(from), fs.existsSync(join(from, "extension"))], [0, [], false]);
  assert.match((await cli("connect", "--remove")).out, /Removed from:\n {2}edge/);
});

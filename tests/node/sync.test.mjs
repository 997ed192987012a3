import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { copyFileSync, cpSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { CLI, claudeExport, newFile, newPath, run } from "./support.mjs";
import { decrypted, device, filesIn, PASSPHRASE as passphrase, texts, until } from "./sync-support.mjs";

function newFolder() {
  const folder = newPath();
  mkdirSync(folder);
  return folder;
}

test("two devices that set the folder up apart share their memories, and what one forgets leaves every file", async (t) => {
  const [laptop, desktop, folder, elsewhere] = [await device(t), await device(t), newFolder(), newFolder()];
  const messages = [{ role: "user", text: "I'm allergic to mangoes. We decided to use BullMQ for the job queue." }];
  await laptop.observe({ id: "one", messages });
  await laptop.idle();
  await desktop.remember("我住在佛山");
  await Promise.all([laptop.startSync({ folder, passphrase }), desktop.startSync({ folder: elsewhere, passphrase })]);
  const [change] = filesIn(elsewhere).filter((name) => !name.includes("key"));
  const whole = readFileSync(join(elsewhere, change));
  assert.ok(whole.toString("latin1").startsWith("age-encryption.org/v1") && !whole.includes("佛山"));

  cpSync(elsewhere, folder, { recursive: true });
  writeFileSync(join(folder, change), whole.subarray(0, -9));
  assert.equal((await laptop.sync()).read, 0);
  assert.equal((await laptop.syncStatus()).devices.waiting, 1);
  writeFileSync(join(folder, change), whole);
  await laptop.sync();
  cpSync(folder, elsewhere, { recursive: true });
  await desktop.sync();
  assert.equal((await texts(desktop)).length, 3);
  assert.deepEqual(await texts(desktop), await texts(laptop));

  for (const name of filesIn(elsewhere)) {
    copyFileSync(join(elsewhere, name), join(elsewhere, name.replace(".age", " (冲突副本).age")));
  }
  assert.match(await decrypted(elsewhere), /mangoes/);
  await desktop.forget({ memory: (await desktop.search("mangoes"))[0].id });
  await desktop.sync();
  const left = await decrypted(elsewhere);
  assert.doesNotMatch(left, /mango/i);
  assert.ok(left.includes("BullMQ") && left.includes("佛山"));
  assert.doesNotMatch(await (await desktop.export()).text(), /AGE-SECRET-KEY|aforesaid-key/);
});

test("sync is off until it is turned on, and says what is wrong with a folder or a passphrase", async (t) => {
  const [memory, other, folder] = [await device(t), await device(t), newFolder()];
  assert.deepEqual(await memory.sync(), { read: 0, written: 0, removed: 0 });
  for (const options of [undefined, { folder }, { folder, passphrase: "short" }, { folder: 7, passphrase }]) {
    await assert.rejects(memory.startSync(options), { code: "invalid_argument" });
  }
  await assert.rejects(memory.startSync({ folder: newPath(), passphrase }), { code: "sync_failed" });
  assert.equal((await memory.syncStatus()).devices, undefined);

  await memory.startSync({ folder, passphrase });
  await assert.rejects(other.startSync({ folder, passphrase: "something else" }), { code: "wrong_passphrase" });
  assert.equal((await other.syncStatus()).devices, undefined);

  for (const name of filesIn(folder)) rmSync(join(folder, name));
  await memory.remember("I live in Ghent");
  await assert.rejects(memory.sync(), { code: "sync_failed", message: /key file/ });
  assert.equal((await memory.syncStatus()).devices.failure.code, "sync_failed");
  assert.deepEqual(filesIn(folder), []);
});

test("a store that is kept synced passes on what another process writes to it", { timeout: 120_000 }, async (t) => {
  const [store, folder] = [newPath(), newFolder()];
  const [server, writer, reader] = [await device(t, store), await device(t, store), await device(t)];
  await server.connect(folder);
  t.after(server.keepSynced(assert.ifError));
  await writer.remember("I live in Ghent");
  await until(async () => (await reader.connect(folder)) && (await texts(reader)).length > 0);
});

test("the command line turns sync on, keeps in step around each command, and turns it off", async () => {
  const [laptop, desktop, folder] = [newPath(), newPath(), newFolder()];
  const cli = (store, args, env) =>
    run(process.execPath, [CLI, "--store", store, ...args], { env: { ...process.env, ...env } });
  assert.match((await cli(laptop, ["sync"])).out, /^Sync is off/);
  assert.match((await cli(laptop, ["sync", newPath()])).err, /folder cannot be read/);
  for (const store of [laptop, desktop]) {
    const { out } = await cli(store, ["sync", folder], { AFORESAID_PASSPHRASE: passphrase });
    assert.ok(out.startsWith(`Syncing through ${folder}`), out);
  }
  await cli(laptop, ["import", "--no-wait", newFile(claudeExport(["I live in Ghent."]))]);
  const [{ id }] = JSON.parse((await cli(desktop, ["list", "--json"])).out);
  await cli(desktop, ["forget", id]);
  assert.doesNotMatch(await decrypted(folder), /Ghent/);

  rmSync(folder, { recursive: true });
  const offline = await cli(laptop, ["list"]);
  assert.deepEqual(
    [offline.status, /Ghent/.test(offline.out), /folder cannot be read/.test(offline.err)],
    [0, true, true],
  );
  assert.match((await cli(laptop, ["sync", "--off"])).out, /^Sync is off/);
});

test("`sync --watch` sends what is written later, until it is stopped", { timeout: 180_000 }, async (t) => {
  const [store, folder] = [newPath(), newFolder()];
  const memory = await device(t, store);
  await memory.startSync({ folder, passphrase });
  const watcher = spawn(process.execPath, [CLI, "--store", store, "sync", "--watch"]);
  t.after(() => watcher.kill());
  const exit = once(watcher, "exit");
  await once(watcher.stdout, "data");
  for (const text of ["I live in Ghent", "I love bluegrass"]) {
    const files = filesIn(folder).length;
    await memory.remember(text);
    await until(() => watcher.exitCode !== null || filesIn(folder).length > files);
  }
  watcher.kill("SIGINT");
  assert.deepEqual(await exit, [0, null]);
});

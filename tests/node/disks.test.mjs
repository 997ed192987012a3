import assert from "node:assert/strict";
import { chmodSync, mkdtempSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { open } from "aforesaid";
import { cli, newPath, script } from "./support.mjs";

async function stored(store) {
  const memory = await open({ store, model: null });
  await memory.remember("I keep bees");
  await memory.close();
  return join(store, "aforesaid.sqlite");
}

test("a store that cannot be written is exported, and a write says why it fails", async (t) => {
  const store = mkdtempSync(join(tmpdir(), "aforesaid-"));
  chmodSync(await stored(store), 0o444);
  chmodSync(store, 0o555);
  t.after(() => {
    chmodSync(store, 0o700);
    rmSync(store, { recursive: true });
  });
  // No mode stops root, so it becomes nobody once the program is loaded.
  const body = `const loaded = await open({ store: input.other, model: null });
    if (process.getuid?.() === 0) process.setuid(65534);
    const memory = await open({ store: input.store, model: null });
    console.log(await (await memory.export({ format: "notes" })).text());
    await memory.remember("I row").catch(({ message }) => console.log(message));
    await Promise.all([memory.close(), loaded.close()]);`;
  const { out, err } = await script(body, { store, other: newPath() });
  assert.match(out + err, /I keep bees.*cannot be written: export it/s);
});

test("a broken page comes with advice", async () => {
  const store = newPath();
  const file = await stored(store);
  writeFileSync(file, readFileSync(file).fill(0, 4096, 8192));
  assert.match((await cli(store, "check")).err, /malformed.*import a backup/);
});

if (process.platform !== "win32") {
  test("a file that an earlier release left for all to read becomes the user's alone", async () => {
    const store = newPath();
    chmodSync(await stored(store), 0o644);
    assert.equal(statSync(await stored(store)).mode & 0o777, 0o600);
  });
}

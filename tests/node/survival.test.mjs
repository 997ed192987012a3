import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, mkdirSync, readdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { open } from "aforesaid";
import { contents, seeded, stepsDone } from "../fixtures/workload.mjs";
import { Database } from "../sqlite.mjs";
import { newPath, opened, run, script } from "./support.mjs";

const KILLS = process.env.SOAK ? 200 : 10;
const fixture = (name) => fileURLToPath(new URL(`../fixtures/${name}`, import.meta.url));
const fileOf = (store) => join(store, "aforesaid.sqlite");
const texts = async (memory) => (await memory.list()).map(({ text }) => text);
const kinds = async (memory) => (await memory.notices()).map(({ kind }) => kind);

async function using(store, work, model = null) {
  const memory = await open({ store, model });
  try {
    return await work(memory);
  } finally {
    await memory.close();
  }
}

function inFile(store, work) {
  const database = new Database(fileOf(store));
  try {
    return work(database);
  } finally {
    database.close();
  }
}

/** Gives the number of writes acknowledged. */
async function writeUntilKilled(store, first, seed) {
  const random = seeded(seed);
  // With the model, the background work commits too.
  const source = `
    import { open } from "aforesaid";
    import { write } from ${JSON.stringify(new URL("../fixtures/workload.mjs", import.meta.url))};
    console.log(${first});
    await write(await open(${JSON.stringify({ store, model: seed % 4 === 3 ? undefined : null })}), ${first}, console.log);`;
  const writer = spawn(process.execPath, ["--input-type=module", "--eval", source], {
    stdio: ["ignore", "pipe", "inherit"],
  });
  const ended = once(writer, "close");
  // With no write to wait for, the kill comes while the store is being opened or made.
  const [writes, delay] = seed % 5 === 0 ? [0, random(400)] : [1 + random(8), random(30)];
  let acknowledged = first;
  for await (const line of createInterface(writer.stdout)) {
    acknowledged = Number(line);
    if (acknowledged === first + writes) sleep(delay).then(() => writer.kill("SIGKILL"));
  }
  assert.deepEqual(await ended, [null, "SIGKILL"]);
  return acknowledged;
}

test(`${KILLS} kills lose no acknowledged write, and leave no half of one`, async (t) => {
  let [store, done, total, unacknowledged] = [undefined, 0, 0, 0];
  for (let seed = 0; seed < KILLS; seed++) {
    if (seed % 10 === 0) [store, done] = [newPath(), 0];
    const acknowledged = await writeUntilKilled(store, done, seed);
    const { held, faults } = await using(store, contents);
    assert.deepEqual(faults, [], `seed ${seed}`);
    total += acknowledged - done;
    done = stepsDone(held, acknowledged);
    unacknowledged += done - acknowledged;
  }
  t.diagnostic(`${total} writes acknowledged, and ${unacknowledged} more committed`);
  assert.ok(total > KILLS);
});

test("on a full disk a write is refused and the user told, reading goes on, and room mends it", async (t) => {
  const disk = newPath();
  mkdirSync(disk);
  // A small disk that only this process sees.
  const onDisk = (...command) =>
    run("unshare", ["-rm", "sh", "-c", 'mount -t tmpfs -o size=2m none "$0" && exec "$@"', disk, ...command]);
  if ((await onDisk("true")).status !== 0) return t.skip("it needs Linux with user namespaces");
  const { status, err } = await onDisk(process.execPath, fixture("full-disk.mjs"), disk);
  assert.equal(status, 0, err);
});

test("a store that is deleted while open is made anew, and the user is told", async () => {
  const store = newPath();
  await using(store, async (memory) => {
    await memory.remember("Standups are on Mondays");
    rmSync(store, { recursive: true });
    await memory.remember("Payroll closes on the 25th");
  });
  await using(store, async (memory) => {
    assert.deepEqual([await texts(memory), await kinds(memory)], [["Payroll closes on the 25th"], ["cleared"]]);
    // Another process fills a new store up to the very revision that this one holds.
    rmSync(store, { recursive: true });
    await using(store, (other) => other.remember("Rent is due on the 3rd"));
    assert.deepEqual(await texts(memory), ["Rent is due on the 3rd"]);
  });
});

test("a crash in the middle of a commit leaves the store sound", async () => {
  const store = newPath();
  const { out, err } = await script(
    `const memory = await open({ store: input, model: null });
    await memory.remember("Standups are on Mondays");
    await memory.observe({ id: "trap", messages: [{ role: "user", text: "Hello" }] }).catch(({ code }) => console.log(code));
    await memory.remember("Payroll closes on the 25th");
    await memory.close();`,
    store,
    { NODE_OPTIONS: `--require ${JSON.stringify(fixture("commit-faults.cjs"))}` },
  );
  assert.equal(out, "internal\n", err);
  const report = await using(store, (memory) => memory.verify());
  assert.deepEqual(report, { chats: 0, messages: 0, memories: 2, rebuilt: [], damaged: [] });
});

test("a damaged model pack is named, and harms no store", async () => {
  const [store, pack, sound] = [newPath(), newPath(), fileURLToPath(new URL("../../dist/model", import.meta.url))];
  const messages = [{ role: "user", text: "We decided to use Hugo for the blog." }];
  await using(store, (memory) => memory.observe({ id: "blog", messages }));
  const before = readFileSync(fileOf(store));
  for (const damaged of readdirSync(sound)) {
    rmSync(pack, { recursive: true, force: true });
    mkdirSync(pack);
    for (const file of readdirSync(sound)) {
      if (file === damaged) writeFileSync(join(pack, file), readFileSync(join(sound, file)).subarray(0, 100));
      else symlinkSync(join(sound, file), join(pack, file));
    }
    const refusal = await script("await open(input).catch((error) => console.log(error.code, error.message))", {
      store,
      model: pack,
    });
    assert.match(refusal.out, new RegExp(`^model_unavailable .*${damaged}`));
  }
  assert.deepEqual(readFileSync(fileOf(store)), before);
  const found = await using(store, (memory) => memory.idle().then(() => texts(memory)), sound);
  assert.match(found[0], /Hugo/);
});

test("a format 1 store opens whole, and is format 3 from then on, without the names of forgotten scopes", async () => {
  const store = newPath();
  cpSync(fixture("format-1/aforesaid.sqlite"), fileOf(store));
  const parse = (backup) => backup.trim().split("\n").map(JSON.parse);
  // A repeated request is derived, and now keeps the user's own words.
  const backup = readFileSync(fixture("format-1/backup.jsonl"), "utf8");
  const frozen = parse(backup.replace("Keep answers short", "When you answer: shorter"));
  const records = (lines) =>
    lines.map(({ type, conversation, messages, statements, actions, spans, id, text, status, tier, accounts }) => {
      return { type, chat: conversation?.id, messages, statements, actions, spans, id, text, status, tier, accounts };
    });
  await using(store, async (memory) => {
    assert.deepEqual(records(parse(await (await memory.export()).text())), records(frozen));
    assert.equal((await memory.settings()).maxReference, 8);
    assert.match((await memory.search("芒果"))[0].text, /芒果/);
    assert.equal((await memory.search("deltas", { in: "messages" }))[0].conversation, "imported");
    assert.deepEqual((await memory.verify()).damaged, []);
    const again = { role: "user", text: "My landlord is called Quillfeather.", at: "2026-03-01" };
    assert.equal((await memory.observe({ id: "gone", messages: [again] })).forgotten, 1);
    await memory.observe({ id: "new", messages: [{ role: "user", text: "Hello" }] });
  });
  const { meta } = inFile(store, (database) =>
    database.prepare("SELECT CAST(value AS TEXT) AS meta FROM rows WHERE key = 'meta/'").get(),
  );
  assert.equal(JSON.parse(meta).format, 3);
  assert.doesNotMatch(readFileSync(fileOf(store), "latin1"), /old-job/);
});

test("a format 2 store opens whole, and is read again without undoing what the user did", async (t) => {
  const store = newPath();
  cpSync(fixture("format-2/aforesaid.sqlite"), fileOf(store));
  const parse = (backup) => backup.trim().split("\n").map(JSON.parse);
  const stored = (lines) =>
    lines.map(({ format, forgottenScopes, forgottenNames, ...line }) =>
      line.type === "memory" ? [line.id, line.text, line.status, line.replacedBy, line.against] : line,
    );
  const frozen = parse(readFileSync(fixture("format-2/backup.jsonl"), "utf8"));
  await using(store, async (memory) => {
    assert.deepEqual(stored(parse(await (await memory.export()).text())), stored(frozen));
    assert.deepEqual(await memory.notices(), []);
    assert.equal((await memory.backlog()).messages, 15);
  });

  const memory = await opened(t, { store });
  await memory.idle();
  assert.deepEqual(await memory.backlog(), { messages: 0, turns: 0, passages: 0 });
  const { rebuilt, damaged } = await memory.verify();
  assert.deepEqual([rebuilt, damaged], [[], []]);
  const now = await Promise.all(frozen.filter(({ type }) => type === "memory").map(({ id }) => memory.get(id)));
  const statusOf = (part) => now.find(({ text }) => text.includes(part)).status;
  // Both were pasted. The reader sets the first aside, but the user has confirmed the second.
  assert.deepEqual(["marine biologist", "dentist", "3000"].map(statusOf), ["archived", "active", "active"]);
  const { block } = await memory.recall("What temperature did we hold the glaze firing at?");
  assert.match(block, /Claude said(, and I agreed)?: .*1230°C/);
});

test("a newer store, or another program's file, is refused untouched", async () => {
  const newer = `UPDATE rows SET value = CAST('{"format":99}' AS BLOB) WHERE key = 'meta/'`;
  const changes = [
    [(store) => inFile(store, (database) => database.exec(newer)), /newer Aforesaid/],
    [(store) => inFile(store, (database) => database.exec("ALTER TABLE rows RENAME TO later")), /no such table/],
    [(store) => writeFileSync(fileOf(store), "Dear diary,\n".repeat(999)), /not a database/],
  ];
  for (const [change, message] of changes) {
    const store = newPath();
    cpSync(fixture("format-1/aforesaid.sqlite"), fileOf(store));
    change(store);
    const before = readFileSync(fileOf(store));
    await assert.rejects(open({ store, model: null }), { code: "storage_failed", message });
    assert.deepEqual([readdirSync(store), readFileSync(fileOf(store))], [["aforesaid.sqlite"], before]);
  }
});

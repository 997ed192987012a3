import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { CLI, claudeExport, cli, newFile, newPath, opened } from "./support.mjs";

const EXPORT = claudeExport(
  ["我们决定报表服务用 ClickHouse。", "好的，先建表。"],
  ["How do tides work?", "The moon pulls the sea."],
);

test("what one process imports, the next finds, recalls, exports and forgets", async () => {
  const store = newPath();
  assert.deepEqual(await cli(store, "import", newFile(EXPORT)), {
    status: 0,
    out: "Imported 4 new messages in 2 chats.\n",
    err: "",
  });
  const found = JSON.parse((await cli(store, "search", "月亮和海", "--in", "messages", "--json")).out);
  assert.equal(found[0].conversation, "chat-1");
  assert.match((await cli(store, "search", "moon")).out, /The moon pulls the sea/);
  assert.match(
    (await cli(store, "recall", "报表服务用什么数据库？")).out,
    /^\[已知记忆\].*\n.*ClickHouse.*\n\[记忆结束\]\n$/,
  );
  assert.equal((await cli(store, "recall", "Give me a pancake recipe")).out, "");

  const copy = newPath();
  await cli(copy, "import", newFile((await cli(store, "export")).out));
  const listed = (await cli(store, "list")).out;
  assert.equal((await cli(copy, "list")).out, listed);
  assert.match((await cli(store, "forget", listed.split(" ")[0])).out, /1 memory/);
  assert.doesNotMatch((await cli(store, "export")).out, /ClickHouse/);
});

test("a bad file among good ones is reported, and the others are imported", async () => {
  const { status, out, err } = await cli(newPath(), "import", newFile('[{"uuid": "me"}]'), newFile(EXPORT));
  assert.deepEqual([status, out], [1, "Imported 4 new messages in 2 chats.\n"]);
  assert.match(err, /no Claude conversations/);
});

test("a scope keeps its memories to itself, and stored text cannot drive the terminal", async () => {
  const store = newPath();
  const { out } = await cli(
    store,
    "remember",
    "Payroll closes on the 25th \x1b[2J",
    "--scope",
    "work",
    "--kind",
    "constraint",
  );
  assert.ok(out.includes("[constraint, work] Payroll") && !out.includes("\x1b"));
  assert.match((await cli(store, "recall", "When does payroll close?", "--scope", "work")).out, /25th/);
  assert.equal((await cli(store, "recall", "When does payroll close?")).out, "");
  assert.equal((await cli(store, "check")).out, "Nothing needs a look.\n");
});

test("a failure names its cause on standard error, and changes nothing", async () => {
  const store = newPath();
  await cli(store, "remember", "Rent is due on the first");
  const before = (await cli(store, "export")).out;
  const failures = [
    [["import", newPath()], /no such file/],
    [["import", newFile("")], /empty/],
    [["import", newFile(EXPORT.slice(0, -30))], /truncated/],
    [["import", newFile("<html>Link expired</html>")], /web page/],
    [["import", newFile(Buffer.from([0xff, 0xd8, 0xff, 0xe0]))], /UTF-8/],
    [["list", "--model", newPath()], /model cannot be used/],
    [["settings", "threshold=2"], /probability/],
    [["settings", "treshold=0.5"], /unknown field `treshold`/],
    [["confirm", "0".repeat(32)], /no memory/],
    [["export", "--encrypt"], /AFORESAID_PASSPHRASE/],
    [["export", "--out", join(newPath(), "backup.jsonl")], /cannot write/],
    [["forget", "0".repeat(32), "--json"], /"code":"not_found"/],
  ];
  for (const [args, cause] of failures) {
    const { status, out, err } = await cli(store, ...args);
    assert.deepEqual([status, out], [1, ""]);
    assert.match(err, cause);
  }
  assert.equal((await cli(store, "export")).out, before);
});

function piped(store, input, args, env) {
  const options = { input, encoding: "utf8", env: { ...process.env, ...env } };
  const { status, stdout, stderr } = spawnSync(process.execPath, [CLI, "--store", store, ...args], options);
  return { status, out: stdout, err: stderr };
}

test("wrong usage has an exit status of its own, and help has examples", async () => {
  for (const args of [["list", "--limit", "many"], ["lsit"], ["edit", "0".repeat(32)], ["settings", "threshold"]]) {
    const { status, out, err } = await cli(newPath(), ...args);
    assert.deepEqual([status, out], [2, ""]);
    assert.match(err, /^error: /);
  }
  const { status, out } = await cli(newPath(), "help", "edit");
  assert.equal(status, 0);
  assert.match(out, /Examples:\n {2}aforesaid edit/);
});

test("text and files can be piped in, and a memory edited and confirmed", async () => {
  const store = newPath();
  const { id, text } = JSON.parse(piped(store, "\ufeffRent is due on the first\r\n", ["remember", "--json"]).out);
  assert.equal(text, "Rent is due on the first");
  assert.match(piped(store, "When is the rent due?", ["recall", "-"]).out, /on the first/);
  const edited = piped(store, "Rent is due on the fifth", [
    "edit",
    id,
    "-",
    "--move-to",
    "home",
    "--status",
    "pending",
  ]);
  assert.match(edited.out, /home\] Rent is due on the fifth/);
  assert.equal((await cli(store, "list")).out, "");
  await cli(store, "confirm", id);
  assert.match((await cli(store, "list")).out, /fifth/);
  assert.equal(piped(store, EXPORT, ["import", "-", "--no-wait"]).out, "Imported 4 new messages in 2 chats.\n");
});

test("settings print in the form that sets them", async () => {
  const store = newPath();
  const defaults = (await cli(store, "settings")).out;
  const { out } = await cli(store, "settings", "retention=90days", "masking.enabled=true", 'masking.names=["Ada"]');
  assert.match(out, /^masking\.enabled=true\nmasking\.names=\["Ada"\]$[\s\S]*^retention=90days$/m);
  assert.equal((await cli(newPath(), "settings", ...out.trim().split("\n"))).out, out);
  assert.equal((await cli(store, "settings", "retention=", "masking=")).out, defaults);
});

test("an unpacked export is read from its folder, and an encrypted backup needs its passphrase", async () => {
  const [store, folder, backup, copy] = [newPath(), newPath(), newPath(), newPath()];
  mkdirSync(folder);
  writeFileSync(join(folder, "conversations.json"), EXPORT);
  writeFileSync(join(folder, "users.json"), '[{"uuid": "me", "full_name": "Me"}]');
  assert.equal((await cli(store, "import", folder)).status, 0);
  const secret = { AFORESAID_PASSPHRASE: "correct horse" };
  assert.equal(piped(store, "", ["export", "--encrypt", "--out", backup], secret).status, 0);
  assert.doesNotMatch(readFileSync(backup, "latin1"), /ClickHouse/);
  assert.match(piped(copy, "", ["import", backup]).err, /AFORESAID_PASSPHRASE/);
  assert.equal(piped(copy, "", ["import", backup], secret).status, 0);
  assert.match((await cli(copy, "list")).out, /ClickHouse/);
});

test("Claude's words that the user took up are recalled and found as Claude's", async () => {
  const store = newPath();
  const advice = "Serve the party wall notice two months before the builder starts on the loft.";
  await cli(
    store,
    "import",
    newFile(claudeExport(["When does my party wall notice go out?", advice, "Great, I'll do that."])),
  );
  const { out } = await cli(store, "recall", "What did you tell me about the party wall notice?");
  assert.match(out, new RegExp(`\\] Claude said(, and I agreed)?: ${advice}?\n`));
  const found = (await cli(store, "search", "party wall", "--in", "excerpts")).out;
  assert.ok(found.includes(`assistant in chat chat-0\n  ${advice}`), found);
});

test("nothing that is stored can drive the terminal or forge a line", async (t) => {
  const store = newPath();
  const memory = await opened(t, { store, model: null });
  const text = "Hives \u2067are\u0090 heavy";
  await memory.observe({ id: "a\nforged", messages: [{ role: "user", text }] });
  const [plain, json] = [await cli(store, "search", "hives"), await cli(store, "--json", "search", "hives")];
  assert.match(plain.out, /in chat a forged/);
  assert.doesNotMatch(plain.out + json.out, /[\u2067\u0090]/);
  assert.ok(JSON.parse(json.out).some((found) => found.text === text));
});

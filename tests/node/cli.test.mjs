import assert from "node:assert/strict";
import { test } from "node:test";
import { claudeExport, cli, newFile, newPath } from "./support.mjs";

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
    [["list", "--limit", "many"], /whole number/],
    [["forget", "0".repeat(32), "--json"], /"code":"not_found"/],
  ];
  for (const [args, cause] of failures) {
    const { status, out, err } = await cli(store, ...args);
    assert.deepEqual([status, out], [1, ""]);
    assert.match(err, cause);
  }
  assert.equal((await cli(store, "export")).out, before);
});

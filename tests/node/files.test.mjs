import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { openAsBlob, readFileSync } from "node:fs";
import { test } from "node:test";
import { BlobWriter, TextReader, ZipWriter } from "@zip.js/zip.js";
import { open } from "aforesaid";
import { claudeExport, cli, newFile, newPath, script } from "./support.mjs";

const PASSPHRASE = "correct horse 电池";
const fixture = (name) => readFileSync(new URL(`../fixtures/files/${name}`, import.meta.url), "utf8");
const backup = async (memory) => (await memory.export()).text();
const skippedAs = (report, code) => report.skipped.filter((skipped) => skipped.code === code);

async function opened(t, options = { model: null }) {
  const memory = await open({ store: ":memory:", ...options });
  t.after(() => memory.close());
  return memory;
}

async function zip(name, entries, options) {
  const writer = new ZipWriter(new BlobWriter(), { useWebWorkers: false, ...options });
  for (const [path, content] of Object.entries(entries)) {
    await writer.add(path, content instanceof Blob ? content.stream() : new TextReader(content));
  }
  return new File([await writer.close()], name);
}

const OLD_EXPORT = {
  "users.json": '[{"uuid": "a", "email_address": "a@example.invalid"}]',
  "conversations.json": fixture("claude-conversations.json"),
  "projects.json": fixture("claude-projects.json"),
  "memories.json": fixture("claude-memories.json"),
};

const splitExport = async () => [
  new File([fixture("claude-manifest.json")], "manifest-1.json"),
  await zip("conversations-000.zip", { "conversations.json": OLD_EXPORT["conversations.json"] }),
  await zip("projects-000.zip", { "projects/p.json": JSON.stringify(JSON.parse(OLD_EXPORT["projects.json"])[0]) }),
  await zip("memories-000.zip", { "memories/a.json": JSON.stringify(JSON.parse(OLD_EXPORT["memories.json"])[0]) }),
  await zip("light_metadata-000.zip", { "login_history.json": "not even JSON" }),
  await zip("frames-000.zip", { "artifact.md": "- I breed alpacas" }),
];

test("a Claude export gives the same, whether zipped, split, loose, renamed or zipped again by Finder", async (t) => {
  const inFolder = (files) =>
    Object.entries(files).flatMap(([name, content]) => [
      [`导出 2/${name}`, content],
      [`__MACOSX/导出 2/._${name}`, "\0\x05\x16\x07"],
    ]);
  const forms = [
    await zip("data-batch-0000.zip", OLD_EXPORT),
    await splitExport(),
    Object.values(OLD_EXPORT).map((content) => new Blob([content])),
    await zip("download.dat", OLD_EXPORT, { level: 0, zip64: true }),
    await zip("Archive.zip", Object.fromEntries([...inFolder(OLD_EXPORT), [".DS_Store", "\0"]])),
    await zip("Archive.zip", Object.fromEntries((await splitExport()).map((file) => [file.name, file]))),
    await openAsBlob(newFile(await (await zip("on disk", OLD_EXPORT)).bytes())),
  ];
  for (const form of forms) {
    const memory = await opened(t);
    const report = await memory.import(form);
    const { conversations, messages, pending, notes, projects } = report;
    assert.deepEqual(
      { conversations, messages, pending, notes, projects },
      {
        conversations: 2,
        messages: 4,
        pending: 7,
        notes: 0,
        projects: [{ scope: "default/p-thesis", name: "毕业论文" }],
      },
    );
    assert.deepEqual(skippedAs(report, "unreadable"), []);
    assert.deepEqual(report.formats.toSorted(), ["claude", "claudeMemory", "claudeProjects"]);
  }
});

test("a ChatGPT export is read in its shards, and what was uploaded to it is not", async (t) => {
  const [trip, diary] = JSON.parse(fixture("chatgpt-conversations.json"));
  const inner = await zip("Conversations_1-chatgpt-0001.zip", {
    "conversations-000.json": JSON.stringify([diary]),
    "conversations-001.json": JSON.stringify([trip]),
    "chat.html": "<html>",
    "shopping.json": "[]",
    "sora.json": "{}",
    "file-0123456789abcdefABCDEF-notes.md": "- I breed alpacas",
    "file-0123456789abcdefABCDEF-chats.json": claudeExport(["I breed alpacas"]),
  });
  for (const file of [
    inner,
    await zip("portal.zip", { [`User Online Activity/${inner.name}`]: inner, "README.txt": "Hello" }),
  ]) {
    const memory = await opened(t);
    const { formats, messages, notes } = await memory.import(file);
    assert.deepEqual({ formats, messages, notes }, { formats: ["chatgpt"], messages: 2, notes: 0 });
  }
});

test("an unpacked export's uploads are not notes either, and the user's own file beside it is", async (t) => {
  const memory = await opened(t);
  const files = {
    "conversations.json": fixture("chatgpt-conversations.json"),
    "file-AbCd-contract.md": "- I breed alpacas",
    "artifacts/7/essay.md": "- I breed goats",
    "textdocs/draft.md": "- I breed llamas",
    "notes.md": "- I keep bees",
  };
  await memory.import(Object.entries(files).map(([name, text]) => new File([text], `/home/feedback/export/${name}`)));
  assert.deepEqual(
    (await memory.list()).map(({ text }) => text),
    ["I keep bees"],
  );
});

test("the command line takes a zip's other files for no failure", async () => {
  const file = newFile(await (await zip("export.zip", OLD_EXPORT)).bytes());
  const { status, err } = await cli(newPath(), "import", "--no-wait", file);
  assert.deepEqual([status, err], [0, ""]);
});

test("notes and a conversation are read from text, loose or zipped, and other text is not", async (t) => {
  const memory = await opened(t);
  const vault = await zip("vault.zip", { "a/notes.md": fixture("notes.md"), ".obsidian/app.json": "{}", "a.png": "" });
  assert.equal((await memory.import(vault)).notes, 7);
  assert.equal((await memory.import(new File([fixture("notes.md")], "NOTES.TXT"))).unchanged, 7);
  assert.equal((await memory.import(new Blob([fixture("conversation.txt")]))).messages, 3);
  await assert.rejects(memory.import(new File(["name,city\nAna,Oslo"], "people.csv")), {
    message: /\.csv file is not read/,
  });
});

test("of several files a bad one is reported, and if none is good the gravest fault is the error", async (t) => {
  const memory = await opened(t);
  const whole = await zip("a.zip", OLD_EXPORT, { level: 0 });
  const flipped = Buffer.from(await whole.arrayBuffer());
  flipped.write("Strope", flipped.indexOf("Stripe"));
  const [manifest] = await splitExport();
  const cut = { "users.json": "[]", "conversations.json": OLD_EXPORT["conversations.json"].slice(0, -50) };
  const faults = [
    [manifest, /manifest.*conversations-000\.zip/],
    [whole.slice(0, -200), /zip is truncated/],
    [[manifest, await zip("b.zip", cut)], /^b\.zip\/conversations\.json: .*truncated/],
    [await zip("c.zip", OLD_EXPORT, { password: "x" }), /zip password/],
    [await zip("d.docx", { "word/document.xml": "<w/>" }), /not chats/],
    [await zip("e.zip", {}), /empty/],
  ];
  for (const [file, message] of faults) await assert.rejects(memory.import(file), { code: "invalid_file", message });
  assert.deepEqual(await memory.scopes(), []);

  const report = await memory.import([new File([flipped], "f.zip"), new Blob([claudeExport(["Hello"])])]);
  assert.equal(report.messages, 1);
  assert.deepEqual(
    skippedAs(report, "unreadable").map(({ name }) => name),
    ["f.zip/conversations.json"],
  );
});

test("a zip that would unpack too far, or lies about its size, is refused", async (t) => {
  const memory = await opened(t);
  const honest = await zip(
    "a.zip",
    { "conversations.json": `[${" ".repeat(1 << 20)}]` },
    { dataDescriptor: false, zip64: false },
  );
  const declaring = async (size) => {
    const bytes = Buffer.from(await honest.arrayBuffer());
    bytes.writeUInt32LE(size, 22);
    bytes.writeUInt32LE(size, bytes.lastIndexOf("PK\x01\x02") + 24);
    return new Blob([bytes]);
  };
  await assert.rejects(memory.import(await declaring(2 ** 31)), { code: "limit_exceeded", message: /100 times/ });
  await assert.rejects(memory.import(await declaring(1000)), { code: "invalid_file", message: /size/ });
});

test("progress only grows, and a zip that was cancelled goes on where it stopped", async (t) => {
  const memory = await opened(t);
  const chats = Array.from({ length: 400 }, (_, number) => [`Question ${number}`, "A long reply. ".repeat(400)]);
  const file = await zip("a.zip", { "conversations.json": claudeExport(...chats) });
  const stop = new AbortController();
  const cancelling = { signal: stop.signal, onProgress: ({ conversations }) => conversations > 0 && stop.abort() };
  await assert.rejects(memory.import(file, cancelling), { code: "cancelled" });

  const shares = [];
  const { conversations, unchanged } = await memory.import(file, { onProgress: ({ share }) => shares.push(share) });
  assert.ok(conversations > 0 && unchanged > 0 && conversations + unchanged === 400);
  assert.deepEqual(
    shares,
    shares.toSorted((one, other) => one - other),
  );
  assert.ok(new Set(shares).size > 5 && shares.at(-1) === 1);
});

test("a backup, encrypted or not, restores a store that exports the same", async (t) => {
  const memory = await opened(t, {});
  await memory.import([
    ...(await splitExport()),
    new Blob([fixture("notes.md")]),
    new Blob([fixture("conversation.txt")]),
  ]);
  await memory.idle();
  await memory.forget({ memory: (await memory.search("walnuts"))[0].id });
  await memory.confirm((await memory.list({ status: "pending" }))[0].id);
  await memory.idle();
  const sealed = await memory.export({ passphrase: PASSPHRASE });
  assert.doesNotMatch(await sealed.text(), /Stripe/);

  const copy = await opened(t, {});
  await assert.rejects(copy.import([new Blob(["A note"]), sealed]), { code: "passphrase_needed" });
  await assert.rejects(copy.import(sealed, { passphrase: "wrong" }), { code: "wrong_passphrase" });
  await assert.rejects(copy.import(sealed.slice(0, -1), { passphrase: PASSPHRASE }), { code: "invalid_file" });
  assert.deepEqual(await copy.scopes(), []);
  await copy.import(await openAsBlob(newFile(await sealed.bytes())), { passphrase: PASSPHRASE });
  await copy.idle();
  assert.equal(await backup(copy), await backup(memory));
});

test("calls are answered while a backup is written, and it is still of one moment", async (t) => {
  const memory = await opened(t);
  await memory.import(new Blob([claudeExport(...Array.from({ length: 3000 }, (_, number) => [`Question ${number}`]))]));
  let isWritten = false;
  const exporting = backup(memory).finally(() => (isWritten = true));
  let notes = 0;
  for (; !isWritten; notes++) await memory.remember(`Locker ${notes} is mine`);
  const lines = (await exporting)
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  const said = lines.flatMap((line) => (line.type === "chat" ? line.statements.map(({ id }) => id) : []));
  const derived = lines.flatMap((line) =>
    line.type === "memory" ? line.evidence.map(({ statement }) => statement) : [],
  );
  assert.ok(said.length > 0 && lines.at(-1).type === "end");
  assert.deepEqual(derived.toSorted(), said.toSorted());

  const [last] = await Promise.all([backup(memory), memory.close()]);
  assert.equal(last.match(/"type":"chat"/g).length, 3000 + notes);
});

test("notes in a zip are read beside settings and attachments", async (t) => {
  const entries = {
    "hives.md": "- I keep bees",
    "layout.json": '{"wide": true}',
    "photos.zip": await zip("", { "a.png": "" }),
  };
  assert.equal((await (await opened(t)).import(await zip("vault.zip", entries))).notes, 1);
});

test("prose is previewed until the user claims it, and the import can be undone", async () => {
  const [store, file] = [newPath(), newFile("Which hive is best?\n\n- I would buy a Langstroth")];
  assert.match((await cli(store, "import", "--no-wait", file)).out, /Not stored.*\n.*Langstroth.*--mine/s);
  assert.match((await cli(store, "import", "--no-wait", "--mine", file)).out, /Imported 2 notes/);
  assert.equal((await cli(store, "undo-import")).out, "Took out 2 messages and notes.\n");
  assert.equal((await cli(store, "list")).out, "");
});

test("an import of many steps is undone whole", async (t) => {
  const memory = await opened(t);
  const { id } = await memory.import(
    new Blob([claudeExport(...Array.from({ length: 1500 }, (_, n) => [`Question ${n}`]))]),
  );
  assert.deepEqual([await memory.undoImport(id), await memory.scopes()], [1500, []]);
});

test("an export's times get the offset that the user had on that day", async () => {
  const message = (created_at) => ({ sender: "human", text: created_at, created_at });
  const file = [{ uuid: "c", chat_messages: ["2026-01-10T04:30:00Z", "2026-07-10T04:30:00Z"].map(message) }];
  const body = `const memory = await open({ store: ":memory:", model: null });
    await memory.import(new Blob([JSON.stringify(input)]));
    console.log((await memory.messages("c")).messages.map(({ at }) => at).join());
    await memory.close();`;
  const { out } = await script(body, file, { TZ: "America/New_York" });
  assert.equal(out, "2026-01-09T23:30:00-05:00,2026-07-10T00:30:00-04:00\n");
});

test("a passphrase opens a backup however its accents were typed", async (t) => {
  const memory = await opened(t);
  const sealed = await memory.export({ passphrase: "cr\u00e8me br\u00fbl\u00e9e" });
  assert.deepEqual((await memory.import(sealed, { passphrase: "cre\u0300me bru\u0302le\u0301e" })).formats, ["backup"]);
});

// age takes a passphrase only from a terminal, which util-linux's `script` gives it.
const hasAge = process.platform === "linux" && ["age", "script"].every((name) => !spawnSync(name, ["--version"]).error);

test("the age program opens our backups, and we open its files", { skip: !hasAge && "needs age" }, async (t) => {
  const age = (flags, file) => {
    const out = newPath();
    const input = `${PASSPHRASE}\n`.repeat(2);
    execFileSync("script", ["-qec", `age ${flags} -o '${out}' '${newFile(file)}'`, "/dev/null"], { input });
    return readFileSync(out);
  };
  const memory = await opened(t);
  await memory.keep("Longer than one of age's chunks", "很长的回答。".repeat(10_000));
  const plain = await backup(memory);
  assert.equal(age("--decrypt", await (await memory.export({ passphrase: PASSPHRASE })).bytes()).toString(), plain);
  for (const flags of ["--passphrase", "--passphrase --armor"]) {
    const copy = await opened(t);
    await copy.import(new Blob([age(flags, plain)]), { passphrase: PASSPHRASE });
    assert.ok((await backup(copy)) === plain, flags);
  }
});

test("a conversation as text is of the day that the caller gives", async (t) => {
  const memory = await opened(t, { store: ":memory:", model: null });
  const at = "2026-02-03T12:00:00+01:00";
  await memory.import(new Blob(["You: How do I prune a quince?\nClaude: In winter."]), { at });
  const [chat] = (await memory.chats()).chats;
  assert.deepEqual([chat.at, chat.title], [at, "How do I prune a quince?"]);
});

test("a refusal has a reason that an interface can translate", async (t) => {
  const memory = await opened(t, { store: ":memory:", model: null });
  for (const [call, code, reason] of [
    [() => memory.import(new Blob(["{}"])), "invalid_file", "fileUnrelated"],
    [() => memory.remember("x".repeat(10_001)), "limit_exceeded", "textTooLong"],
    [() => memory.configure({ threshold: 5 }), "invalid_argument", "outOfRange"],
    [() => memory.undoImport(), "not_found", "nothingToUndo"],
    [() => memory.list({ scop: "work" }), "invalid_argument", undefined],
  ]) {
    await assert.rejects(call, { code, reason });
  }
});

test("a backup carries a program's own preferences to its restore", async (t) => {
  const memory = await opened(t, { store: ":memory:", model: null });
  const preferences = '{"mode":"ask"}';
  assert.equal((await memory.import(await memory.export({ preferences }))).preferences, preferences);
});

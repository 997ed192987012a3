#!/usr/bin/env node
import { createWriteStream, openAsBlob } from "node:fs";
import { stat } from "node:fs/promises";
import { Readable } from "node:stream";
import { pipeline } from "node:stream/promises";
import { Command, InvalidArgumentError, Option } from "commander";
import { description, version } from "../../package.json";
import { type Aforesaid, AforesaidError, type ImportReport, open } from "../node/index.ts";
import * as format from "./format.ts";
import { catchUp, showImport, waitForIdle } from "./progress.ts";

const KINDS = ["decision", "constraint", "preference", "fact", "progress", "todo", "option"];
const TIERS = ["core", "reference", "temporary"];
const STATUSES = ["active", "pending", "superseded", "archived", "dismissed"];

const program = new Command("aforesaid")
  .description(description)
  .version(version)
  .option("--store <folder>", "where the memories are kept (default: your data folder)")
  .option("--scope <scope>", 'an account and optionally a project, such as "default/project-x"')
  .option("--model <folder>", "another model pack")
  .option("--json", "print what the API returns")
  .configureHelp({ showGlobalOptions: true });

const shared = () => program.opts<{ store?: string; scope?: string; model?: string; json?: boolean }>();
const choice = (flags: string, help: string, choices: string[]) => new Option(flags, help).choices(choices);

function count(value: string): number {
  if (!/^\d+$/.test(value)) throw new InvalidArgumentError("Expected a whole number.");
  return Number(value);
}

/** Opens the store for one call, and prints its result. */
async function run<T>(
  call: (memory: Aforesaid, scope: string | undefined) => Promise<T>,
  describe?: (result: NonNullable<T>) => string,
) {
  const { store, model, scope, json } = shared();
  const memory = await open({ store, model });
  try {
    const result = await call(memory, scope);
    const text = result && describe && (json ? JSON.stringify(result, null, 2) : format.printable(describe(result)));
    if (text) console.log(text);
  } finally {
    await memory.close();
  }
}

program
  .command("import <files...>")
  .description("read a Claude export's conversations.json, or merge a backup")
  .option("--no-wait", "stop once the chats are stored; check finishes finding memories later")
  .action((files: string[], { wait }) =>
    run(async (memory, scope) => {
      let report: ImportReport | undefined;
      for (const file of files) {
        // An unpacked export also holds files with no chats, which must not stop the others.
        const importing = showImport(file, async (onProgress) =>
          memory.import(await read(file), { scope, onProgress }),
        );
        const part = await importing.catch(fail);
        if (!part) continue;
        report ??= { ...part, conversations: 0, messages: 0, unchanged: 0, skipped: [] };
        report.conversations += part.conversations;
        report.messages += part.messages;
        report.unchanged += part.unchanged;
        report.skipped = report.skipped.concat(part.skipped);
      }
      if (report && wait) await waitForIdle(memory);
      return report;
    }, format.importReport),
  );

program
  .command("remember <text...>")
  .description("store a memory")
  .addOption(choice("--kind <kind>", "what it is (default: read from the text)", KINDS))
  .addOption(choice("--tier <tier>", "core memories are offered to every chat", TIERS))
  .action((words: string[], options) =>
    run((memory, scope) => memory.remember(words.join(" "), { ...options, scope }), format.memory),
  );

program
  .command("recall <prompt...>")
  .description("print the block for a prompt, or nothing if no memory helps")
  .option("--max-tokens <count>", "the block's budget", count)
  .action((words: string[], options) =>
    run(
      (memory, scope) => catchUp(memory).then(() => memory.recall(words.join(" "), { ...options, scope })),
      (recall) => recall.block,
    ),
  );

program
  .command("search <query...>")
  .description("search by keyword and by meaning")
  .addOption(choice("--in <what>", "what to search (default: memories, then messages)", ["memories", "messages"]))
  .option("--limit <count>", "the most results of each sort", count)
  .action((words: string[], options) =>
    run(async (memory, scope) => {
      await catchUp(memory);
      const sorts = options.in ? [options.in] : ["memories", "messages"];
      const searches = sorts.map((sort) => memory.search(words.join(" "), { ...options, in: sort, scope }));
      return (await Promise.all(searches)).flat();
    }, format.found),
  );

program
  .command("list")
  .description("list memories, newest first")
  .addOption(choice("--status <status>", "(default: active)", STATUSES))
  .addOption(choice("--kind <kind>", "only this kind", KINDS))
  .addOption(choice("--tier <tier>", "only this tier", TIERS))
  .option("--limit <count>", "the most to list", count)
  .option("--offset <count>", "how many to skip", count)
  .action((options) =>
    run((memory, scope) => catchUp(memory).then(() => memory.list({ ...options, scope })), format.memories),
  );

program
  .command("forget <id>")
  .description("erase a memory for good, with the sentences that it came from")
  .addOption(choice("--what <what>", "what the id names", ["memory", "conversation", "scope"]).default("memory"))
  .action((id: string, { what }: { what: "memory" | "conversation" | "scope" }) => {
    const target = { memory: { memory: id }, conversation: { conversation: id }, scope: { scope: id } }[what];
    return run((memory) => memory.forget(target), format.forgotten);
  });

program
  .command("export")
  .description("write the whole store as a backup, or its active memories as text")
  .addOption(
    choice("--format <format>", "only jsonl can be imported again", ["jsonl", "markdown", "notes"]).default("jsonl"),
  )
  .option("--out <file>", "write here instead of to standard output")
  .action((options) =>
    run(async (memory, scope) => {
      if (scope) throw new AforesaidError("invalid_argument", "an export holds every scope: leave out --scope");
      await catchUp(memory);
      const contents = Readable.from((await memory.export({ format: options.format })).stream());
      await pipeline(contents, options.out ? createWriteStream(options.out, { mode: 0o600 }) : process.stdout);
    }),
  );

program
  .command("check")
  .description("finish any import, demote stale working memories, and list what is worth a look")
  .action(() => run((memory, scope) => waitForIdle(memory).then(() => memory.check({ scope })), format.checkup));

async function read(file: string): Promise<Blob> {
  const entry = await stat(file).catch(() => undefined);
  if (!entry?.isFile())
    throw new AforesaidError("invalid_file", entry ? "this is not a file" : "there is no such file");
  return openAsBlob(file);
}

// A reader that has seen enough, such as `head`, is no failure.
process.stdout.on("error", (error) => process.exit(error.code === "EPIPE" ? 0 : 1));

function fail(failure: unknown): undefined {
  const { code, message } = AforesaidError.from(failure);
  console.error(
    shared().json ? JSON.stringify({ error: { code, message } }) : format.printable(`aforesaid: ${message}`),
  );
  process.exitCode = 1;
}

await program.parseAsync().catch(fail);

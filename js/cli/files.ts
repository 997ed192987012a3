// The commands that read and write files.

import { createWriteStream, openAsBlob } from "node:fs";
import { lstat, readdir, readFile, rename, rm, stat } from "node:fs/promises";
import { basename, join } from "node:path";
import { Readable } from "node:stream";
import { buffer } from "node:stream/consumers";
import { pipeline } from "node:stream/promises";
import { transcripts } from "../clients/claude-code.ts";
import { SESSION } from "../files/names.ts";
import { AforesaidError, type ImportReport } from "../public.ts";
import * as format from "./format.ts";
import { choice, passphrase } from "./input.ts";
import { showImport, waitForIdle } from "./progress.ts";
import { command, fail, program, run, runCaughtUp, runWithoutModel } from "./session.ts";

const RUNNING_MILLIS = 3_600_000;

export function addFileCommands(): void {
  command(
    "import [files...]",
    "read Claude or ChatGPT exports, Claude Code's transcripts, notes or backups, as files, folders or `-`",
    "aforesaid import claude-export.zip",
    "aforesaid import notes.md --scope work",
    "aforesaid import --claude-code",
  )
    .option("--claude-code", "read the transcripts of all of Claude Code's sessions")
    .option("--no-wait", "stop once the chats are stored; check finishes finding memories later")
    .option("--forgotten", "also bring in the chats and notes that you had forgotten")
    .option("--mine", "take prose that names no speaker for your own words")
    .action(async (paths: string[], { wait, claudeCode, mine, forgotten }) => {
      if (paths.length === 0 && !claudeCode) program.error("error: name the files, or give --claude-code");
      const all = claudeCode ? [...paths, ...transcripts()] : paths;
      const files = (await Promise.all(all.map((path) => filesAt(path).catch(fail)))).flatMap((found) => found ?? []);
      if (files.length === 0)
        return process.exitCode ? undefined : program.error("error: there are no files in that folder");
      // An export also holds files with nothing for us. Naming such a file is another matter.
      const isFailure = ({ code, name }: ImportReport["skipped"][number]) =>
        code === "unreadable" || (["unrelated", "manifest", "limit"].includes(code) && paths.includes(name));
      const describe = (report: ImportReport) =>
        format.importReport({ ...report, skipped: report.skipped.filter((skipped) => !isFailure(skipped)) });
      await run(async (memory, scope) => {
        let secret: string | undefined;
        const read = () =>
          showImport((onProgress) =>
            memory.import(files, { scope, author: mine ? "user" : undefined, passphrase: secret, onProgress }),
          );
        let report = await read().catch(async (error) => {
          if (error.code !== "passphrase_needed") throw error;
          secret = await passphrase();
          return read();
        });
        if (forgotten && report.bars.length > 0) report = await memory.lift(report.bars).then(read);
        for (const { name, reason } of report.skipped.filter(isFailure)) {
          fail(new AforesaidError("invalid_file", `${name}: ${reason}`));
        }
        if (wait) await waitForIdle(memory);
        return report;
      }, describe);
    });

  command(
    "undo-import [id]",
    "take out what the latest import added, or the one with this id",
    "aforesaid undo-import",
  ).action((id?: string) =>
    runWithoutModel(async (memory) => ({ removed: await memory.undoImport(id) }), format.importUndone),
  );

  command(
    "export",
    "write the whole store as a backup, or its active memories as text",
    "aforesaid export --encrypt --out backup.jsonl.age",
    "aforesaid export --format markdown",
  )
    .addOption(
      choice("--format <format>", "only jsonl is a whole backup", ["jsonl", "markdown", "notes"]).default("jsonl"),
    )
    .option("--out <file>", "write here instead of to standard output")
    .option("--encrypt", "with age, under a passphrase that is asked for or taken from AFORESAID_PASSPHRASE")
    .action(async ({ format, out, encrypt }) => {
      if (encrypt && !out && process.stdout.isTTY) program.error("error: an encrypted file needs --out");
      const options = { format, passphrase: encrypt ? await passphrase({ isNew: true }) : undefined };
      await runCaughtUp(async (memory, scope) => {
        if (scope) throw new AforesaidError("invalid_argument", "an export holds every scope: leave out --scope");
        const file = await memory.export(options);
        const contents = Readable.from(out || !process.stdout.isTTY ? file.stream() : inert(file));
        await (out ? save(contents, out) : pipeline(contents, process.stdout));
      });
    });
}

/** For a terminal, where stored text must do nothing. */
async function* inert(file: Blob): AsyncGenerator<string> {
  for await (const text of file.stream().pipeThrough(new TextDecoderStream())) yield format.printableJson(text);
}

/** A folder gives the files in it, as an export that the browser has unpacked does. */
async function filesAt(path: string): Promise<File[]> {
  if (path === "-") return [new File([await buffer(process.stdin)], "standard input")];
  const entry = await stat(path).catch(() => undefined);
  if (!entry) throw new AforesaidError("invalid_file", `${path}: there is no such file`);
  // A running session adds to its transcript, and a Blob refuses a file that has changed.
  const mayGrow = SESSION.test(basename(path)) && Date.now() - entry.mtimeMs < RUNNING_MILLIS;
  if (entry.isFile() && !mayGrow) return [new File([await openAsBlob(path)], path, { lastModified: entry.mtimeMs })];
  if (!entry.isDirectory()) return [new File([await readFile(path)], path)];
  const inside = await readdir(path, { withFileTypes: true });
  const visible = inside.filter((child) => !child.name.startsWith(".") && (child.isFile() || child.isDirectory()));
  return (await Promise.all(visible.map((child) => filesAt(join(path, child.name))))).flat();
}

/** An earlier backup of that name stays whole until the new one is. */
async function save(contents: Readable, path: string): Promise<void> {
  const old = await lstat(path).catch(() => undefined);
  const draft = old && !old.isFile() ? path : `${path}.${process.pid}.part`;
  try {
    await pipeline(contents, createWriteStream(draft, { mode: 0o600, flush: draft !== path }));
    if (draft !== path) await rename(draft, path);
  } catch (error) {
    if (draft !== path) await rm(draft, { force: true });
    throw new AforesaidError("storage_failed", `cannot write ${path}: ${Object(error).message}`);
  }
}

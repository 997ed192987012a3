// What every command shares: the global options, the store, printing and failing.

import { Command } from "commander";
import { description, version } from "../../package.json";
import { type Aforesaid, AforesaidError, open } from "../node/index.ts";
import { oneLine, printable, printableJson } from "./format.ts";
import { catchUp } from "./progress.ts";

export const EXIT = { failed: 1, usage: 2, damaged: 3 };

export const program = new Command("aforesaid")
  .description(description)
  .version(version)
  .option("--store <folder>", "where the memories are kept (default: your data folder)")
  .option("--scope <scope>", 'an account and optionally a project, such as "default/project-x"')
  .option("--model <folder>", "another model pack")
  .option("--json", "print what the API returns")
  .configureHelp({ showGlobalOptions: true })
  .exitOverride(({ exitCode }) => process.exit(exitCode && EXIT.usage));

export const shared = () => program.opts<{ store?: string; scope?: string; model?: string; json?: boolean }>();

export function command(usage: string, summary: string, ...examples: string[]): Command {
  return program.command(usage).description(summary).addHelpText("after", exampleHelp(examples));
}

export const exampleHelp = (examples: string[]) => ["\nExamples:", ...examples].join("\n  ");

type Call<T> = (memory: Aforesaid, scope: string | undefined) => Promise<T>;
type Describe<T> = (result: NonNullable<T>) => string;

export const openStore = (model: string | null | undefined = shared().model) => open({ store: shared().store, model });

export function print<T>(result: T, describe: (result: T) => string): void {
  const text = shared().json ? printableJson(JSON.stringify(result, null, 2)) : printable(describe(result));
  if (text) console.log(text);
}

export const warn = ({ message }: { message: string }) => console.error(printable(`aforesaid: ${message}`));

export const untilStopped = () => new Promise((stopped) => process.once("SIGINT", stopped).once("SIGTERM", stopped));

/** Opens the store for one call, and prints its result. */
export async function run<T>(
  call: Call<T>,
  describe?: Describe<T>,
  opening = openStore(),
  syncs = true,
): Promise<void> {
  const memory = await opening;
  try {
    const isInStep = syncs && (await keepInStep(memory));
    const result = await call(memory, shared().scope);
    if (result && describe) print(result, describe);
    if (isInStep) await keepInStep(memory);
    await tellNotices(memory);
  } finally {
    await memory.close();
  }
}

/** Syncs, if that is on. A folder that is out of reach stops no command. */
function keepInStep(memory: Aforesaid): Promise<boolean> {
  return memory.sync().then(
    () => true,
    (error) => {
      warn(error);
      return false;
    },
  );
}

/** For the commands that manage sync themselves. */
export const runUnsynced = <T>(call: Call<T>, describe?: Describe<T>) => run(call, describe, openStore(null), false);

/** What the store has had to repair, or could not. */
async function tellNotices(memory: Aforesaid): Promise<void> {
  const notices = await memory.notices();
  for (const notice of notices) warn(notice);
  if (notices.length > 0) await memory.dismissNotices();
}

/** For a call that embeds nothing, which starts sooner without the model. One that the user names is still checked. */
export const runWithoutModel = <T>(call: Call<T>, describe?: Describe<T>) =>
  run(call, describe, openStore(shared().model ?? null));

export function fail(failure: unknown): undefined {
  const { code, message } = AforesaidError.from(failure);
  const json = printableJson(JSON.stringify({ error: { code, message } }));
  console.error(shared().json ? json : printable(`aforesaid: ${oneLine(message)}`));
  process.exitCode = EXIT.failed;
}

/** For a call that reads every memory. The model is loaded only if chats are still to be read. */
export async function runCaughtUp<T>(call: Call<T>, describe?: Describe<T>): Promise<void> {
  let memory = await openStore(shared().model ?? null);
  const isInStep = await keepInStep(memory);
  const isBehind = (await memory.backlog()).messages > 0;
  if (isBehind) {
    await memory.close();
    memory = await openStore();
  }
  const caughtUp: Call<T> = async (_, scope) => {
    if (isBehind) await catchUp(memory);
    return call(memory, scope);
  };
  await run(caughtUp, describe, Promise.resolve(memory), isInStep);
}

// `aforesaid connect`: one memory for the extension and this computer's store.

import { mkdirSync, realpathSync, rmSync } from "node:fs";
import { join, resolve } from "node:path";
import { findStore } from "../node/data-folder.ts";
import { EXCHANGE_FOLDER } from "../node/moving.ts";
import { type Aforesaid, AforesaidError } from "../public.ts";
import { serveHost } from "../sync/native/host.ts";
import { BROWSER_NAMES, type Choice, type Registration, register, unregister } from "../sync/native/registration.ts";
import { choice } from "./input.ts";
import { command, openStore, program, runUnsynced, shared } from "./session.ts";

export const NEXT_STEP = 'Now turn on "Share with this computer" in the extension\'s Settings.';

export const storeFolder = async () => (await findStore(shared().store)).folder;

const refuse = (message: string) => new AforesaidError("invalid_argument", message);

/** This command's file, for another program to run later on the same store. */
export function ownScript(): string {
  const script = realpathSync(process.argv[1] ?? "");
  if (shared().store === ":memory:") throw refuse("a store in memory cannot be shared");
  if (script.includes("_npx")) throw refuse("npx deletes its copies: install the package, and run that copy");
  return script;
}

export function addConnectCommands(): void {
  command(
    "connect",
    "share this store with the browser extension",
    "aforesaid connect",
    "aforesaid connect --browser firefox",
    "aforesaid connect --remove",
  )
    .addOption(choice("--browser <names...>", "(default: those that are installed)", BROWSER_NAMES))
    .option("--profile <folder>", "the data folder of another Chromium browser, such as Brave")
    .option("--remove", "stop sharing with every browser; both stores keep what they hold")
    .action(({ remove, browser, profile }) => {
      const chosen: Choice = { browser, profile: profile && resolve(profile) };
      if (remove) return runUnsynced((memory) => disconnect(memory, chosen), describeRemoved);
      return runUnsynced((memory) => connect(memory, chosen), describeConnected);
    });

  program.command("host", { hidden: true }).action(async () => {
    // Only an open store is sure to stay where it is.
    const memory = await openStore(null);
    await serveHost(memory, join(await storeFolder(), EXCHANGE_FOLDER));
  });
}

export async function connect(memory: Aforesaid, chosen: Choice): Promise<Registration[]> {
  const script = ownScript();
  const store = await storeFolder();
  const registrations = register(store, [process.execPath, script, "--store", store, "host"], chosen);
  if (registrations.length === 0) throw refuse("no browser was found: name one with --browser or --profile");
  const exchange = join(store, EXCHANGE_FOLDER);
  mkdirSync(exchange, { recursive: true, mode: 0o700 });
  await memory.connect(exchange);
  return registrations;
}

export async function disconnect(memory: Aforesaid, { profile }: Choice): Promise<Registration[]> {
  const store = await storeFolder();
  const removed = unregister(store, profile);
  // The folder goes first, or a host that is still running would link it again.
  rmSync(join(store, EXCHANGE_FOLDER), { recursive: true, force: true });
  await memory.connect(null);
  return removed;
}

const lines = (registrations: Registration[]) =>
  registrations.map(({ browser, manifest }) => `  ${browser}: ${manifest}`);

const describeConnected = (registrations: Registration[]) =>
  ["Registered with:", ...lines(registrations), NEXT_STEP].join("\n");

const describeRemoved = (registrations: Registration[]) =>
  registrations.length > 0 ? ["Removed from:", ...lines(registrations)].join("\n") : "No browser was connected.";

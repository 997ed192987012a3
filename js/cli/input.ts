// Arguments, standard input and passphrases.

import { createInterface } from "node:readline/promises";
import { Writable } from "node:stream";
import { text } from "node:stream/consumers";
import { InvalidArgumentError, Option } from "commander";
import { AforesaidError } from "../public.ts";
import { program } from "./session.ts";

export const choice = (flags: string, help: string, choices: readonly string[]) =>
  new Option(flags, help).choices(choices);

export function count(value: string): number {
  if (!/^\d+$/.test(value)) throw new InvalidArgumentError("Expected a whole number.");
  return Number(value);
}

/** The words given; or standard input, for `-` or for none. */
export async function textOf(words: string[], name: string): Promise<string> {
  if (words.length === 0 && process.stdin.isTTY) program.error(`error: give the ${name}, or pipe it in`);
  return words.length === 0 || words.join() === "-" ? text(process.stdin) : words.join(" ");
}

/** From the environment or a prompt, and never from an argument, which other users and the shell's history can see. */
export async function passphrase({ isNew = false } = {}): Promise<string> {
  if (process.env.AFORESAID_PASSPHRASE) return process.env.AFORESAID_PASSPHRASE;
  if (!process.stdin.isTTY) {
    throw new AforesaidError(
      "passphrase_needed",
      "a passphrase is needed: set AFORESAID_PASSPHRASE, or use a terminal",
    );
  }
  const typed = await askUnseen("Passphrase: ");
  if (isNew && typed !== (await askUnseen("Again: "))) {
    throw new AforesaidError("invalid_argument", "the two passphrases differ");
  }
  return typed;
}

async function askUnseen(prompt: string): Promise<string> {
  const nowhere = new Writable({ write: (_chunk, _encoding, done) => done() });
  const terminal = createInterface({ input: process.stdin, output: nowhere, terminal: true });
  terminal.on("SIGINT", () => process.kill(process.pid, "SIGINT"));
  process.stderr.write(prompt);
  try {
    return await terminal.question("");
  } finally {
    terminal.close();
    process.stderr.write("\n");
  }
}

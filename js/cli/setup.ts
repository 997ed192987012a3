// `aforesaid setup`: finds the clients on this computer, and connects those that the user picks.

import { createInterface } from "node:readline/promises";
import { Argument } from "commander";
import type { Launch } from "../clients/client.ts";
import { urlOf } from "../node/address.ts";
import { AforesaidError } from "../public.ts";
import { CLIENT_NAMES, CLIENTS, type ClientName } from "./clients.ts";
import { ownScript, storeFolder } from "./connect.ts";
import { command, fail, openStore, print, program, shared } from "./session.ts";

export function addSetupCommand(): void {
  command(
    "setup",
    "find Claude Code, Claude Desktop and your browsers, and connect those that you pick",
    "aforesaid setup",
    "aforesaid setup claude-code",
    "aforesaid setup claude-desktop --remove",
  )
    .addArgument(new Argument("[clients...]", "(default: ask about each that is found)").choices(CLIENT_NAMES))
    .option("--remove", "disconnect them; the memories stay")
    .action(async (named: ClientName[], { remove }) => {
      const picked = named.length > 0 ? named : await pick(remove ? "Disconnect" : "Connect");
      const launch = await launchOf();
      const done: { client: ClientName; message: string }[] = [];
      for (const name of picked) {
        const client = CLIENTS[name];
        const outcome = await (remove
          ? client.disconnect(launch.folder).then(() => "disconnected.")
          : client.connect(launch).then((next) => `connected. ${next}`)
        ).catch(fail);
        if (outcome) done.push({ client: name, message: `${client.title} is ${outcome}` });
      }
      print(done, () => done.map(({ message }) => message).join("\n"));
    });
}

async function pick(verb: string): Promise<ClientName[]> {
  const found = CLIENT_NAMES.filter((name) => CLIENTS[name].isPresent());
  if (found.length === 0) throw new AforesaidError("not_found", "no Claude Code, Claude Desktop or browser was found");
  if (!process.stdin.isTTY) program.error(`error: name the clients, or use a terminal. Found: ${found.join(" ")}`);
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  const picked: ClientName[] = [];
  try {
    for (const name of found) {
      if (/^y/i.test(await terminal.question(`${verb} ${CLIENTS[name].title}? [y/N] `))) picked.push(name);
    }
  } finally {
    terminal.close();
  }
  return picked;
}

async function launchOf(): Promise<Launch> {
  const script = ownScript();
  // No client is pointed at a store that does not open.
  await (await openStore(null)).close();
  const [folder, { scope, model }] = [await storeFolder(), shared()];
  const options = { store: folder, scope, model: model && urlOf(model).href };
  const flags = Object.entries(options).flatMap(([name, value]) => (value ? [`--${name}`, value] : []));
  return { command: process.execPath, args: [script, ...flags], folder };
}

// The programs that `setup` connects and `doctor` examines.

import { claudeCode } from "../clients/claude-code.ts";
import { claudeDesktop } from "../clients/claude-desktop.ts";
import { type Client, examineCommand, NOT_CONNECTED } from "../clients/client.ts";
import type { Aforesaid } from "../public.ts";
import { browsersPresent, registered } from "../sync/native/registration.ts";
import { connect, disconnect, NEXT_STEP } from "./connect.ts";
import { openStore } from "./session.ts";

async function withStore<T>(work: (memory: Aforesaid) => Promise<T>): Promise<T> {
  const memory = await openStore(null);
  return work(memory).finally(memory.close);
}

const browsers: Client = {
  title: "The browser extension",
  isPresent: () => browsersPresent().length > 0,
  connect: () => withStore((memory) => connect(memory, {})).then(() => NEXT_STEP),
  disconnect: async () => void (await withStore((memory) => disconnect(memory, {}))),
  async examine(folder) {
    const { browsers, command } = registered(folder);
    if (command.length === 0) return NOT_CONNECTED;
    const finding = examineCommand(command, folder);
    return finding.state === "ok" && browsers.length > 0
      ? { ...finding, detail: `registered with ${browsers.join(", ")}` }
      : finding;
  },
};

export const CLIENTS = { "claude-code": claudeCode, "claude-desktop": claudeDesktop, browsers };
export type ClientName = keyof typeof CLIENTS;
export const CLIENT_NAMES = Object.keys(CLIENTS) as ClientName[];

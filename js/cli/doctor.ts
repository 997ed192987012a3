// `aforesaid doctor`: what is connected, and what is wrong.

import type { Finding } from "../clients/client.ts";
import { type Aforesaid, AforesaidError } from "../public.ts";
import { CLIENTS } from "./clients.ts";
import { storeFolder } from "./connect.ts";
import { describeRepository, workplace } from "./project.ts";
import { command, EXIT, openStore, print } from "./session.ts";

type Check = [part: string, examine: () => Promise<Finding>];

const ok = (detail: string): Finding => ({ state: "ok", detail });

export function addDoctorCommand(): void {
  command("doctor", "say what is connected, and what is wrong", "aforesaid doctor").action(async () => {
    const memory = await openStore(null).catch(AforesaidError.from);
    const isOpen = !(memory instanceof AforesaidError);
    const ofStore: Check[] = isOpen ? storeChecks(memory) : [["Store", () => Promise.reject(memory)]];
    const findings: (Finding & { part: string })[] = [];
    for (const [part, examine] of [...ofStore, ...clientChecks()]) {
      const wrong = (error: unknown): Finding => ({ state: "wrong", detail: AforesaidError.from(error).message });
      findings.push({ part, ...(await examine().catch(wrong)) });
    }
    if (isOpen) await memory.close();
    print(findings, () => findings.map(({ part, state, detail }) => `${state.padEnd(6)}${part}: ${detail}`).join("\n"));
    if (findings.some(({ state }) => state === "wrong")) process.exitCode = EXIT.failed;
  });
}

function storeChecks(memory: Aforesaid): Check[] {
  async function store(): Promise<Finding> {
    const notices = (await memory.notices()).filter(({ kind }) => kind !== "rebuilt");
    if (notices.length > 0) return { state: "wrong", detail: notices.map(({ message }) => message).join(" ") };
    const { messages } = await memory.backlog();
    const unread = messages > 0 ? `; messages yet to be read: ${messages} (\`aforesaid check\` reads them)` : "";
    return ok(`${await storeFolder()}; memories: ${await memory.count()}${unread}`);
  }
  async function model(): Promise<Finding> {
    await (await openStore()).close();
    return ok(`it loads, on Node ${process.versions.node}`);
  }
  async function sync(): Promise<Finding> {
    const { devices, local } = await memory.syncStatus();
    if (!devices && !local) return { state: "off", detail: "not turned on" };
    await memory.sync();
    return ok([devices && `through ${devices.folder}`, local && "with the extension"].filter(Boolean).join(", and "));
  }
  async function here(): Promise<Finding> {
    const repository = await memory.claudeCode.repository(workplace());
    return { state: repository.paused ? "off" : "ok", detail: describeRepository(repository) };
  }
  return [
    ["Store", store],
    ["Model", model],
    ["Sync", sync],
    ["This folder", here],
  ];
}

function clientChecks(): Check[] {
  const absent: Finding = { state: "off", detail: "not found on this computer" };
  return Object.values(CLIENTS).map((client) => [
    client.title,
    async () => (client.isPresent() ? client.examine(await storeFolder()) : absent),
  ]);
}

// Claude Code gets the plugin through its own commands, from a folder in the store.

import { execFile } from "node:child_process";
import { cpSync, existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { version } from "../../package.json";
import { AforesaidError } from "../errors.ts";
import { HERE } from "../node/threads.ts";
import { type Client, examineCommand, NOT_CONNECTED } from "./client.ts";

const PLUGIN = "aforesaid@aforesaid";
const MARKETPLACE = "aforesaid";
const TIMEOUT_MILLIS = 60_000;
const PROGRAMS = process.platform === "win32" ? ["claude.exe", "claude.cmd"] : ["claude"];

const pluginIn = (store: string) => join(store, "claude-code");
const readJson = (...path: string[]) => JSON.parse(readFileSync(join(...path), "utf8"));

export const claudeCode: Client = {
  title: "Claude Code",

  isPresent: () =>
    (process.env.PATH ?? "").split(delimiter).some((folder) => PROGRAMS.some((name) => existsSync(join(folder, name)))),

  async connect({ command, args, folder }) {
    // Claude Code keeps its copy of a version that it has.
    await this.disconnect(folder);
    const plugin = pluginIn(folder);
    cpSync(fileURLToPath(new URL("../../plugin", HERE)), plugin, { recursive: true });
    const write = (path: string, value: object) => writeFileSync(join(plugin, path), JSON.stringify(value, null, 2));
    write(".claude-plugin/plugin.json", { ...readJson(plugin, ".claude-plugin/plugin.json"), version });
    write(".mcp.json", { mcpServers: { memory: { command, args: [...args, "mcp", "--claude-code"] } } });
    await claude(["marketplace", "add", "./"], plugin);
    await claude(["install", PLUGIN]);
    return "Start a new session. `aforesaid import --claude-code` brings in the earlier ones.";
  },

  async disconnect(folder) {
    if (await installed()) await claude(["uninstall", PLUGIN]);
    const marketplaces: { name: string }[] = JSON.parse(await claude(["marketplace", "list", "--json"]));
    if (marketplaces.some(({ name }) => name === MARKETPLACE)) await claude(["marketplace", "remove", MARKETPLACE]);
    rmSync(pluginIn(folder), { recursive: true, force: true });
  },

  async examine(folder) {
    const plugin = await installed();
    if (!plugin) return NOT_CONNECTED;
    if (plugin.errors?.length) return { state: "wrong", detail: plugin.errors.join("; ") };
    if (!plugin.enabled) return { state: "off", detail: `disabled: \`claude plugin enable ${PLUGIN}\` turns it on` };
    if (plugin.version !== version) {
      return {
        state: "wrong",
        detail: `its plugin is ${plugin.version}, not ${version}: run \`aforesaid setup\` again`,
      };
    }
    const { command, args } = readJson(plugin.installPath, ".mcp.json").mcpServers.memory;
    return examineCommand([command, ...args], folder);
  },
};

/** The sessions' own files. The folders beside them hold what subagents, tools and Claude wrote. */
export function transcripts(): string[] {
  const projects = join(process.env.CLAUDE_CONFIG_DIR || join(homedir(), ".claude"), "projects");
  const folders = existsSync(projects) ? readdirSync(projects, { withFileTypes: true }) : [];
  const found = folders
    .filter((entry) => entry.isDirectory())
    .flatMap(({ name }) => readdirSync(join(projects, name)).map((file) => join(projects, name, file)))
    .filter((file) => file.endsWith(".jsonl"));
  if (found.length === 0) throw new AforesaidError("not_found", `Claude Code has no transcripts in ${projects}`);
  return found;
}

interface Installed {
  id: string;
  version: string;
  enabled: boolean;
  installPath: string;
  errors?: string[];
}

async function installed(): Promise<Installed | undefined> {
  const plugins: Installed[] = JSON.parse(await claude(["list", "--json"]));
  return plugins.find(({ id }) => id === PLUGIN);
}

/** On Windows it may be a batch file, which needs a shell. So the words are constants, and never a path. */
async function claude(words: string[], cwd = homedir()): Promise<string> {
  const line = ["claude", "plugin", ...words].join(" ");
  const [program, args] = process.platform === "win32" ? [line, []] : ["claude", ["plugin", ...words]];
  try {
    // These commands need no network, and running them must not make Claude Code report to its maker.
    const env = { ...process.env, CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1" };
    const options = { cwd, env, shell: process.platform === "win32", timeout: TIMEOUT_MILLIS };
    return (await promisify(execFile)(program, args, options)).stdout;
  } catch (error) {
    const { code, stderr, stdout, message } = Object(error);
    const cause = code === "ENOENT" ? "claude is not on the PATH" : String(stderr || stdout || message).trim();
    throw new AforesaidError("invalid_argument", `\`${line}\` failed: ${cause}`);
  }
}

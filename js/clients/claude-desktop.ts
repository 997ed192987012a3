// Claude Desktop gets an entry in its configuration file, whose other entries stay as they are.

import { existsSync, readdirSync, readFileSync, realpathSync, renameSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { AforesaidError } from "../errors.ts";
import { type Client, examineCommand, NOT_CONNECTED } from "./client.ts";

interface Configuration {
  mcpServers?: Record<string, { command: string; args?: string[] } | undefined>;
}

export const claudeDesktop: Client = {
  title: "Claude Desktop",

  isPresent: () => existsSync(appFolder()),

  async connect({ command, args }) {
    if (!this.isPresent()) throw new AforesaidError("not_found", `there is no ${appFolder()}: start the app once`);
    const old = read();
    write({ ...old, mcpServers: { ...old.mcpServers, aforesaid: { command, args: [...args, "mcp"] } } });
    return "Quit it, and start it again.";
  },

  async disconnect() {
    const old = read();
    if (old.mcpServers?.aforesaid) write({ ...old, mcpServers: { ...old.mcpServers, aforesaid: undefined } });
  },

  async examine(folder) {
    const entry = read().mcpServers?.aforesaid;
    if (entry) return examineCommand([entry.command, ...(entry.args ?? [])], folder);
    const isBundled = namesIn(join(appFolder(), "Claude Extensions")).some((name) => name.endsWith("aforesaid"));
    return isBundled ? { state: "ok", detail: "the bundle is installed" } : NOT_CONNECTED;
  },
};

const namesIn = (folder: string) => (existsSync(folder) ? readdirSync(folder) : []);
const file = () => join(appFolder(), "claude_desktop_config.json");

function appFolder(): string {
  const { APPDATA = "", LOCALAPPDATA = "", XDG_CONFIG_HOME } = process.env;
  if (process.platform === "darwin") return join(homedir(), "Library", "Application Support", "Claude");
  if (process.platform !== "win32") return join(XDG_CONFIG_HOME || join(homedir(), ".config"), "Claude");
  // As an MSIX package, it has an AppData of its own.
  const packages = join(LOCALAPPDATA, "Packages");
  const own = namesIn(packages)
    .filter((name) => name.startsWith("Claude_"))
    .map((name) => join(packages, name, "LocalCache", "Roaming", "Claude"));
  return own.find(existsSync) ?? join(APPDATA, "Claude");
}

function read(): Configuration {
  try {
    // The decoder drops the byte order mark that Notepad writes.
    const text = existsSync(file()) ? new TextDecoder().decode(readFileSync(file())) : "";
    const configuration = JSON.parse(text.trim() || "{}");
    if (configuration?.constructor !== Object) throw new Error("it is not a JSON object");
    return configuration;
  } catch (error) {
    throw new AforesaidError("invalid_file", `${file()} cannot be read, and is left alone: ${Object(error).message}`);
  }
}

/** Whole or not at all, and private, since other servers' keys are in it. */
function write(configuration: Configuration): void {
  const path = existsSync(file()) ? realpathSync(file()) : file();
  writeFileSync(`${path}.part`, `${JSON.stringify(configuration, null, 2)}\n`, { mode: 0o600, flush: true });
  renameSync(`${path}.part`, path);
}

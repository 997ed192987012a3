import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { root } from "../../../tools/lib/run.mjs";

export const CLI = join(root, "dist/lib/cli.js");
export const PASSPHRASE = "correct horse 电池 staple";

/** The package, with a home and a store of its own. */
export class Computer {
  readonly home: string;
  readonly store: string;
  readonly #env: Record<string, string>;
  #client: Client | undefined;

  constructor(home: string) {
    this.home = home;
    this.store = join(home, "store");
    this.#env = { HOME: home, AFORESAID_PASSPHRASE: PASSPHRASE };
  }

  run(...args: string[]) {
    return execFileSync(process.execPath, [CLI, "--store", this.store, ...args], {
      env: this.#env,
      encoding: "utf8",
      maxBuffer: 1 << 26,
    });
  }

  /** Calls a tool of the MCP server, which then stays up. */
  async tool(name: string, input: Record<string, unknown>) {
    if (!this.#client) {
      this.#client = new Client({ name: "test", version: "1" });
      const args = [CLI, "--store", this.store, "mcp"];
      await this.#client.connect(new StdioClientTransport({ command: process.execPath, args, env: this.#env }));
    }
    return (await this.#client.callTool({ name, arguments: input })).structuredContent;
  }

  async found(query: string) {
    return (await this.tool("search_memory", { query })).memories.map(({ content }) => content).join("\n");
  }

  async close() {
    await this.#client?.close();
  }
}

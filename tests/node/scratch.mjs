import assert from "node:assert/strict";
import { cpSync, existsSync, mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { fileURLToPath } from "node:url";
import { TextReader, Uint8ArrayWriter, ZipWriter } from "@zip.js/zip.js";
import { transform } from "esbuild";
import { root } from "../../tools/lib/run.mjs";
import { mockClaude } from "./mock-claude.mjs";
import { secondPack } from "./second-pack.mjs";
import { claudeExport, newPath, run } from "./support.mjs";

const EXPORT = claudeExport(["We decided to use BullMQ for the photo resizer's job queue.", "It needs Redis."]);
const STAND_IN = fileURLToPath(new URL("stand-in-command.mjs", import.meta.url));
/** These would build, install or change something outside the scratch project. */
const STOOD_IN_FOR = ["npm", "npx", "cargo", "git", "claude", "ollama", "llama-server"];
const LOOPBACK = /http:\/\/(localhost|127\.0\.0\.1)(:\d+)?/g;

/** A user's project with the package in it, and a home of its own, in which a page's samples run. */
export class Scratch {
  #folder = newPath();
  #server;

  static async make() {
    const scratch = new Scratch();
    scratch.#server = await mockClaude();
    await scratch.#furnish();
    return scratch;
  }

  close() {
    this.#server.close();
  }

  async js(code) {
    this.#write("sample.mjs", await this.#readied(withPrelude(code)));
    return this.#run(process.execPath, "sample.mjs");
  }

  async ts(code) {
    this.#write("sample.mts", withPrelude(code));
    const flags = ["--noEmit", "--strict", "--skipLibCheck", "--module", "nodenext", "--types", "node"];
    const checked = await this.#run(
      process.execPath,
      join(root, "node_modules/typescript/bin/tsc"),
      "sample.mts",
      ...flags,
    );
    return checked.status === 0 ? this.js((await transform(code, { loader: "ts" })).code) : checked;
  }

  async sh(code) {
    return this.#run("sh", "-ec", await this.#readied(code));
  }

  async #furnish() {
    for (const folder of ["home", "bin", "node_modules"]) mkdirSync(this.#path(folder), { recursive: true });
    symlinkSync(root, this.#path("node_modules/aforesaid"));
    for (const name of ["@anthropic-ai", "@types"])
      symlinkSync(join(root, "node_modules", name), this.#path("node_modules", name));
    // Copies, since samples write to some of these.
    for (const folder of ["examples", "models"]) cpSync(join(root, folder), this.#path(folder), { recursive: true });
    const weights = join(root, "dist/model/weights.bin");
    cpSync(join(root, "dist/model"), this.#path("dist/model"), { recursive: true, filter: (file) => file !== weights });
    symlinkSync(weights, this.#path("dist/model/weights.bin"));

    const program = (name, ...args) => {
      const line = [process.execPath, ...args].map((word) => JSON.stringify(word)).join(" ");
      this.#write(`bin/${name}`, `#!/bin/sh\nexec ${line} "$@"\n`, { mode: 0o755 });
    };
    program("aforesaid", join(root, "dist/lib/cli.js"));
    for (const name of STOOD_IN_FOR) program(name, STAND_IN, name);

    const zip = new ZipWriter(new Uint8ArrayWriter(), { useWebWorkers: false });
    await zip.add("conversations.json", new TextReader(EXPORT));
    this.#write("export.zip", await zip.close());
    this.#write("conversations.json", EXPORT);
    this.#write("notes.md", "- Invoices go out on the first of the month\n");
  }

  async #readied(code) {
    assert.doesNotMatch(code.replace(LOOPBACK, ""), /https?:\/\//, "a sample that is run may name no outside address");
    if (code.includes("./minilm") && !existsSync(this.#path("minilm"))) await secondPack(this.#path("minilm"));
    return code.replace(LOOPBACK, this.#server.url);
  }

  #run(command, ...args) {
    const PATH = this.#path("bin") + delimiter + process.env.PATH;
    const env = { PATH, HOME: this.#path("home"), ...this.#server.env };
    // With no input, a command that serves its standard input ends.
    return run("sh", ["-c", 'exec "$@" </dev/null', "sh", command, ...args], {
      cwd: this.#folder,
      env,
      timeout: 300_000,
    });
  }

  #path(...parts) {
    return join(this.#folder, ...parts);
  }

  #write(file, contents, options) {
    writeFileSync(this.#path(file), contents, options);
  }
}

/** A fragment may take `open` and an open `memory` for granted. */
function withPrelude(code) {
  if (/import .*\bopen\b/.test(code)) return code;
  const opening = `const memory = await open({ store: ":memory:" });
    await memory.remember("The photo resizer's job queue is BullMQ");`;
  return `import { open } from "aforesaid";\n${/(const|let) memory\b/.test(code) ? "" : opening}\n${code}`;
}

// Each command of the CLI, as a whole process, on a small store and a large one.
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { announce, root } from "../../tools/lib/run.mjs";
import { readCorpus } from "./corpus.mjs";
import { median } from "./harness.mjs";
import { claudeExport, passages, provide, time } from "./store-data.mjs";

const SIZES = { small: 1000, large: 100_000 };
const ROUNDS = 3;

/** The chats are stored and not yet embedded, as after `import --no-wait`. @param {string} data the data folder */
export async function commandRows(data) {
  announce("Timing commands");
  const { sentences, prompts } = await readCorpus(data);
  provide(sentences.join("\n"), []);
  const folder = mkdtempSync(join(tmpdir(), "aforesaid-"));
  /** @type {Record<string, Record<string, number[]>>} */
  const times = {};
  try {
    for (const [size, count] of Object.entries(SIZES)) {
      const file = join(folder, `${size}.json`);
      writeFileSync(file, await claudeExport(passages(count)).text());
      const timed = async (/** @type {string} */ command, /** @type {string[]} */ ...args) => {
        const line = [join(root, "dist/lib/cli.js"), "--store", join(folder, size), command, ...args];
        const elapsed = await time(() => execFileSync(process.execPath, line, { stdio: "ignore" }));
        times[command] = { ...times[command], [size]: [...(times[command]?.[size] ?? []), elapsed] };
      };
      await timed("import", file, "--no-wait");
      for (const [round, prompt] of prompts.slice(0, ROUNDS).entries()) {
        for (const command of ["remember", "recall", "search"]) await timed(command, "--", prompt);
        for (const command of ["list", "export"]) await timed(command);
        await timed("forget", `chat-${round}`, "--what", "conversation");
      }
    }
  } finally {
    rmSync(folder, { recursive: true });
  }
  return Object.entries(times).map(([command, { small = [], large = [] }]) => ({
    work: command,
    small: median(small),
    large: median(large),
  }));
}

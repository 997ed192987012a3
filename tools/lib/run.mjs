import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, realpathSync } from "node:fs";
import { fileURLToPath } from "node:url";

/** The repository's root. */
export const root = fileURLToPath(new URL("../..", import.meta.url));

/**
 * Says what is being done, on stderr, so that stdout stays free for results.
 * @param {string} label
 */
export function announce(label) {
  console.error(`▸ ${label}`);
}

/**
 * Runs a command in the repository's root under a progress line, and rejects if it fails.
 * @param {string} label
 * @param {string} command
 * @param {string[]} args
 * @param {import("node:child_process").SpawnOptions} [options]
 */
export async function run(label, command, args, options = {}) {
  announce(label);
  const child = spawn(command, args, { cwd: root, stdio: "inherit", ...options });
  const [status, signal] = await once(child, "close").catch((error) => {
    throw error.code === "ENOENT" ? new Error(`${label}: ${command} is not installed, or not on the PATH`) : error;
  });
  if (status !== 0) throw new Error(`${label}: ${command} ended with ${signal ?? `status ${status}`}`);
}

/**
 * Calls `action` with the command line's arguments, when the module at `url` is the program and not an import.
 * @param {string} url the module's `import.meta.url`
 * @param {(args: string[]) => Promise<unknown>} action
 */
export async function whenMain(url, action) {
  const [, program, ...args] = process.argv;
  if (!program || !existsSync(program) || realpathSync(program) !== fileURLToPath(url)) return;
  try {
    await action(args);
  } catch (error) {
    console.error(`error: ${error instanceof Error ? error.message : error}`);
    process.exitCode = 1;
  }
}

// The commands that look after the store.

import * as format from "./format.ts";
import { waitForIdle } from "./progress.ts";
import { command, EXIT, program, run, runWithoutModel } from "./session.ts";

export function addUpkeepCommands(): void {
  command(
    "settings [changes...]",
    "show the settings, or change them; NAME= restores a default",
    "aforesaid settings retention=90days masking.enabled=true",
    "aforesaid settings summariser.url=http://localhost:11434/v1 summariser.model=phi3:mini",
  ).action((changes: string[]) => {
    const patch = patchOf(changes);
    return runWithoutModel(
      (memory) => (changes.length > 0 ? memory.configure(patch) : memory.settings()),
      format.settings,
    );
  });

  command(
    "check",
    "verify the store, finish any import, demote stale memories, and list what is worth a look",
    "aforesaid check",
  )
    .option("--discard", "remove records that cannot be read; importing a backup then brings them back")
    .action(({ discard }) =>
      run(async (memory, scope) => {
        const verified = await memory.verify({ discard });
        if (verified.damaged.length > 0 && !discard) {
          process.exitCode = EXIT.damaged;
          return { verified };
        }
        await waitForIdle(memory);
        return { ...(await memory.check({ scope })), verified };
      }, format.checkup),
    );
}

/** `a.b=1` as `{ a: { b: 1 } }`. A value that is not JSON is text. */
function patchOf(changes: string[]): object {
  const patch = Object.create(null);
  for (const change of changes) {
    const [, path, value] = change.match(/^([^=]+)=(.*)$/s) ?? [];
    if (!path || value === undefined) return program.error(`error: expected NAME=VALUE, and got ${change}`);
    const [group = "", field] = path.split(/\.(.*)/s);
    patch[group] = field ? { ...patch[group], [field]: parsed(value) } : parsed(value);
  }
  return patch;
}

function parsed(text: string): unknown {
  try {
    return JSON.parse(text || "null");
  } catch {
    return text;
  }
}

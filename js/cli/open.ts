// `aforesaid open`: this computer's store in the library.

import { spawn } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { command, openStore, print, shared, untilStopped, warn } from "./session.ts";

const OPENERS: Partial<Record<NodeJS.Platform, string>> = { darwin: "open", win32: "explorer.exe" };

export function addOpenCommand(): void {
  command("open", "show these memories in your browser, until you press Ctrl+C", "aforesaid open")
    .option("--no-browser", "only print the address")
    .action(async ({ browser }) => {
      const { serveLibrary } = await import("../open/server.ts");
      const memory = await openStore();
      const folder = mkdtempSync(join(tmpdir(), "aforesaid-"));
      try {
        memory.keepSynced(warn);
        const { address, close } = await serveLibrary(memory, shared().model);
        const stopped = untilStopped();
        print(
          { address },
          () => `Your memories are here until you press Ctrl+C. Keep the address to yourself.\n${address}`,
        );
        if (browser) show(address, folder);
        await stopped;
        close();
      } finally {
        rmSync(folder, { recursive: true });
        await memory.close();
      }
    });
}

/** Through a file in a private folder: the address holds the key, and any user can read a command's arguments. */
function show(address: string, folder: string): void {
  const file = join(folder, "open.html");
  writeFileSync(file, `<!doctype html><meta http-equiv="refresh" content="0; url=${address}">`);
  spawn(OPENERS[process.platform] ?? "xdg-open", [file], { stdio: "ignore", detached: true })
    .on("error", () => warn({ message: "no browser could be started: open that address in yours" }))
    .unref();
}

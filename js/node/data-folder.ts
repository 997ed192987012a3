import { homedir } from "node:os";
import { join, resolve } from "node:path";
import type { Aforesaid } from "../api.ts";
import { moveStore, settleMoved } from "./moving.ts";

interface Found {
  folder: string;
  /** What is left to do once the store is open. */
  settle?(memory: Aforesaid): Promise<void>;
}

/** Where the store that was named is, or the user's own if none was. On Windows it may have to be moved first. */
export async function findStore(
  named: string | undefined,
  platform = process.platform,
  env = process.env,
): Promise<Found> {
  if (named === ":memory:") return { folder: named };
  if (platform === "win32") return findOnWindows(named, env);
  const data = () =>
    platform === "darwin"
      ? join(homedir(), "Library", "Application Support")
      : env.XDG_DATA_HOME || join(homedir(), ".local", "share");
  return { folder: resolve(named ?? join(data(), "aforesaid")) };
}

/** Not in AppData: the build's cache is there, and Claude Desktop diverts what its servers write there. */
async function findOnWindows(named: string | undefined, env: NodeJS.ProcessEnv): Promise<Found> {
  const home = env.USERPROFILE || homedir();
  const from = resolve(env.LOCALAPPDATA || join(home, ".local", "share"), "aforesaid");
  const to = resolve(home, ".aforesaid");
  // A browser's launcher names its folder. Taken at its word after the move, it would start a second store.
  const folder = resolve(named ?? to);
  if (![from, to].some((ours) => ours.toLowerCase() === folder.toLowerCase())) return { folder };
  if (!(await moveStore(from, to))) return { folder: from };
  return { folder: to, settle: (memory) => settleMoved(memory, from, to) };
}

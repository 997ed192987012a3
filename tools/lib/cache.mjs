import { homedir } from "node:os";
import { join, resolve } from "node:path";

/**
 * A path in the cache of downloads, packs and tools. It lies outside the checkout, so that clones share it.
 * @param {...string} parts
 */
export function cachePath(...parts) {
  return resolve(process.env.AFORESAID_CACHE || join(userCache(), "aforesaid"), ...parts);
}

function userCache() {
  if (process.platform === "darwin") return join(homedir(), "Library", "Caches");
  if (process.platform === "win32") return process.env.LOCALAPPDATA || join(homedir(), "AppData", "Local");
  return process.env.XDG_CACHE_HOME || join(homedir(), ".cache");
}

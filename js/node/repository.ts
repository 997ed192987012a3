import { existsSync, readFileSync, realpathSync, statSync } from "node:fs";
import { basename, dirname, isAbsolute, join, resolve } from "node:path";

/**
 * The main worktree of the git repository that holds a folder, if one does. A folder that is gone, or was on another
 * computer, stands for itself: its work must not land among the account's own memories.
 */
export function repositoryOf(folder: string): string | undefined {
  if (!isAbsolute(folder)) return folder;
  const real = existsSync(folder) ? realpathSync.native(folder) : undefined;
  for (let top = real ?? folder; ; top = dirname(top)) {
    if (existsSync(join(top, ".git"))) return realpathSync.native(mainWorktree(top));
    if (top === dirname(top)) return real ? undefined : folder;
  }
}

/** In a linked worktree `.git` is a file. It names a folder, whose `commondir` names the repository's. */
function mainWorktree(top: string): string {
  const marker = join(top, ".git");
  if (!statSync(marker).isFile()) return top;
  const own = resolve(top, readFileSync(marker, "utf8").replace("gitdir:", "").trim());
  const pointer = join(own, "commondir");
  // A submodule has none.
  if (!existsSync(pointer)) return top;
  const common = resolve(own, readFileSync(pointer, "utf8").trim());
  return basename(common) === ".git" ? dirname(common) : common;
}

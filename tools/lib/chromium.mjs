import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";

/** Chromium from `CHROMIUM` or the PATH; undefined means Playwright's own. Branded Chrome cannot side-load an extension. */
export function findChromium() {
  const folders = (process.env.PATH ?? "").split(delimiter);
  const candidates = folders.flatMap((folder) => ["chromium", "chromium-browser"].map((name) => join(folder, name)));
  return process.env.CHROMIUM || candidates.find((file) => existsSync(file));
}

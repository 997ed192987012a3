// Tests a build with the real Claude Code and mcpb, which must be on the PATH. See `docs/internals/releasing.md`.

import { mkdtemp, rm } from "node:fs/promises";
import { isBuiltin } from "node:module";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { root, run, whenMain } from "./lib/run.mjs";
import { packRelease } from "./release.mjs";

/** In a network namespace with nothing but loopback, so that the client can reach only the mock. */
const ISOLATED = ["--net", "--map-root-user", "sh", "-c", 'ip link set lo up && exec "$@"', "sh"];

await whenMain(import.meta.url, async (args) => {
  if (process.platform !== "linux" || !isBuiltin("node:sqlite"))
    throw new Error("this needs Linux, and Node 22.13 or later");
  const RELEASE = await mkdtemp(join(tmpdir(), "aforesaid-"));
  try {
    await packRelease([RELEASE]);
    const playwright = [process.execPath, join(root, "node_modules/@playwright/test/cli.js")];
    const words = [...ISOLATED, ...playwright, "test", "--config", "tests/clients", ...args];
    await run("Tests with the real clients", "unshare", words, { env: { ...process.env, RELEASE } });
  } finally {
    await rm(RELEASE, { recursive: true });
  }
});

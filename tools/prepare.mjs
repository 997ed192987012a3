// npm runs this before it packs the package, as it does for an install from git, and after `npm ci` in a checkout.

import { realpathSync } from "node:fs";
import { buildPackage } from "./build.mjs";
import { root, whenMain } from "./lib/run.mjs";

await whenMain(import.meta.url, async () => {
  const { npm_command: command = "", npm_config_local_prefix: project = root } = process.env;
  const isForAnotherProject = realpathSync(project) !== realpathSync(root);
  // Setting up a checkout builds nothing: it is the build that runs `npm ci`.
  if (isForAnotherProject || ["pack", "publish"].includes(command)) await buildPackage();
});

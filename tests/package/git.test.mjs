// A compile in a fresh clone takes minutes, so it is done only with SOAK=1. Otherwise cargo is a program that does
// nothing, and the build finds the module that the checkout's own build has left. All else is the same.

import assert from "node:assert/strict";
import { mkdirSync, writeFileSync } from "node:fs";
import { delimiter, join, resolve } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { root } from "../../tools/lib/run.mjs";
import { newPath, run } from "../node/support.mjs";
import { assertMainJob, output, projectWith } from "./support.mjs";

test("an install from a git URL builds the package, which does the main job", async () => {
  // The files as they are now, whether committed or not.
  const repository = newPath();
  await output(root, "git", ["init", "--quiet", "--bare", repository]);
  const git = ["--git-dir", repository, "--work-tree", root, "-c", "user.name=test", "-c", "user.email=test@localhost"];
  await output(root, "git", [...git, "add", "--all"]);
  await output(root, "git", [...git, "commit", "--quiet", "--no-gpg-sign", "--message", "All"]);

  const env = { CARGO_TARGET_DIR: resolve(root, process.env.CARGO_TARGET_DIR ?? "target") };
  if (!process.env.SOAK) {
    const programs = newPath();
    mkdirSync(programs);
    writeFileSync(join(programs, "cargo"), "#!/bin/sh\n", { mode: 0o755 });
    env.PATH = programs + delimiter + process.env.PATH;
  }
  await assertMainJob(await projectWith(`git+${pathToFileURL(repository)}`, [], env));
});

test("setting up a checkout builds nothing, so that the build can call npm ci", async () => {
  assert.deepEqual(await run("npm", ["run", "--silent", "prepare"], { cwd: root }), { status: 0, out: "", err: "" });
});

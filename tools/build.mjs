// `npm run build`: everything, from a fresh clone, into dist/.

import { isBuiltin } from "node:module";
import { whenMain } from "./lib/run.mjs";
import { installPackages } from "./setup.mjs";

export async function build() {
  await installPackages(isBuiltin("node:sqlite") ? [] : ["better-sqlite3"]);
  await buildPackage();
  await (await import("./apps.mjs")).buildApps();
}

/** What the npm package holds. */
export async function buildPackage() {
  await installPackages();
  // These import npm packages, so they load only now.
  await (await import("./wasm.mjs")).buildWasm();
  await (await import("./model.mjs")).buildModel();
  await (await import("./library.mjs")).library();
}

await whenMain(import.meta.url, build);

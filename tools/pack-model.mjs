import { join, resolve } from "node:path";
import { modelSource } from "./lib/hub.mjs";
import { root, run, whenMain } from "./lib/run.mjs";
import { buildWasm } from "./wasm.mjs";

/** The release profile shares its macros with the wasm build. The packer runs once, so it is optimised little. */
const CARGO = ["run", "--package", "pack-model", "--release", "--config", "profile.release.opt-level = 1"];

/**
 * Writes a model's graph, weights and manifest into `out`. The wasm modules must be built.
 * @param {string} nameOrFolder
 * @param {string} out
 * @param {string} [tuning] a folder with the differences that `training/` made for it
 */
export async function packModel(nameOrFolder, out, tuning) {
  const { folder, name, licence } = await modelSource(nameOrFolder);
  const args = [folder, resolve(out), "--name", name, "--licence", licence, ...(tuning ? ["--tuning", tuning] : [])];
  const embed = [process.execPath, join(root, "tools/pack-model/embed.mjs")];
  await run(`Packing ${name}`, "cargo", [...CARGO, "--", ...args, "--", ...embed]);
}

await whenMain(import.meta.url, async (args) => {
  const [nameOrFolder, out] = args;
  if (!nameOrFolder || !out || args.length > 2) throw new Error("usage: npm run pack-model -- NAME_OR_FOLDER OUT");
  await buildWasm();
  // npm runs scripts in the package's root, and says where the user was.
  process.chdir(process.env.INIT_CWD ?? ".");
  await packModel(nameOrFolder, out);
});

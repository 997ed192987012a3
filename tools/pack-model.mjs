import { resolve } from "node:path";
import { modelSource } from "./lib/hub.mjs";
import { run, whenMain } from "./lib/run.mjs";

/**
 * Writes a model's graph, weights and manifest into `out`.
 * @param {string} nameOrFolder
 * @param {string} out
 * @param {string} [tuning] a folder with the differences that `training/` made for it
 */
export async function packModel(nameOrFolder, out, tuning) {
  const { folder, name, licence } = await modelSource(nameOrFolder);
  const args = [folder, resolve(out), "--name", name, "--licence", licence, ...(tuning ? ["--tuning", tuning] : [])];
  await run(`Packing ${name}`, "cargo", ["run", "--example", "pack-model", "--", ...args]);
}

await whenMain(import.meta.url, async (args) => {
  const [nameOrFolder, out] = args;
  if (!nameOrFolder || !out || args.length > 2) throw new Error("usage: npm run pack-model -- NAME_OR_FOLDER OUT");
  // npm runs scripts in the package's root, and says where the user was.
  process.chdir(process.env.INIT_CWD ?? ".");
  await packModel(nameOrFolder, out);
});

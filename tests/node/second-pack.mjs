import { cpSync } from "node:fs";
import { join } from "node:path";
import { root } from "../../tools/lib/run.mjs";
import { cachedPack } from "../../tools/model.mjs";

/**
 * Puts a real pack of another model in `folder`. Its vectors are as wide as the default's, so nothing but their tag
 * keeps the two apart. Fitting takes minutes, so it borrows the default's classifier, which means nothing to it.
 */
export async function secondPack(folder) {
  cpSync(await cachedPack("sentence-transformers/all-MiniLM-L6-v2"), folder, { recursive: true });
  cpSync(join(root, "dist/model/classifier.json"), join(folder, "classifier.json"));
  return folder;
}

import { cpSync } from "node:fs";
import { cachedPack } from "../../tools/model.mjs";

/**
 * Puts a real pack of another model in `folder`. Its vectors are as wide as the default's, so nothing but their tag
 * keeps the two apart.
 */
export async function secondPack(folder) {
  cpSync(await cachedPack("sentence-transformers/all-MiniLM-L6-v2"), folder, { recursive: true });
  return folder;
}

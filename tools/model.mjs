import { createHash } from "node:crypto";
import { existsSync } from "node:fs";
import { cp, readdir, readFile, rm } from "node:fs/promises";
import { basename, join } from "node:path";
import { cachePath } from "./lib/cache.mjs";
import { makeOnce } from "./lib/download.mjs";
import { DEFAULT_MODEL } from "./lib/hub.mjs";
import { root, whenMain } from "./lib/run.mjs";
import { packModel } from "./pack-model.mjs";

/** Leaves the default pack in `dist/model`, with the classifier and gate that the repository keeps for it. */
export async function buildModel() {
  const out = join(root, "dist", "model");
  const pack = await cachedPack(DEFAULT_MODEL.name);
  const fitted = join(root, "models", basename(DEFAULT_MODEL.name));
  await rm(out, { recursive: true, force: true });
  await cp(pack, out, { recursive: true });
  for (const file of ["classifier.json", "gate.json"]) {
    if (existsSync(join(fitted, file))) await cp(join(fitted, file), join(out, file));
  }
}

/**
 * The folder of a model's pack, with nothing fitted. It is packed again only when the packer or the format changes.
 * @param {string} name
 */
export async function cachedPack(name) {
  const packer = join(root, "tools", "pack-model");
  const sources = (await readdir(packer)).sort().map((file) => join(packer, file));
  const hash = createHash("sha256").update(name).update(JSON.stringify(DEFAULT_MODEL));
  for (const file of [...sources, join(root, "src", "embed", "format.rs")]) hash.update(await readFile(file));
  const folder = cachePath("packs", `${basename(name)}-${hash.digest("hex").slice(0, 12)}`);
  await makeOnce(folder, (partial) => packModel(name, partial));
  return folder;
}

await whenMain(import.meta.url, buildModel);

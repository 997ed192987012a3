import { createHash } from "node:crypto";
import { cp, readdir, readFile, rm } from "node:fs/promises";
import { basename, join } from "node:path";
import { cachePath } from "./lib/cache.mjs";
import { makeOnce } from "./lib/download.mjs";
import { DEFAULT_MODEL } from "./lib/hub.mjs";
import { root, whenMain } from "./lib/run.mjs";
import { packModel } from "./pack-model.mjs";

const TUNED = ["encoder.safetensors", "reader.safetensors", "aim.safetensors"];

/** Leaves the default pack in `dist/model`, with the tuning that the repository keeps for it. */
export async function buildModel() {
  const out = join(root, "dist", "model");
  const kept = join(root, "models", basename(DEFAULT_MODEL.name));
  const pack = await cachedPack(DEFAULT_MODEL.name, kept);
  await rm(out, { recursive: true, force: true });
  await cp(pack, out, { recursive: true });
}

/**
 * The folder of a model's pack. It is packed again only when what it is made from changes.
 * @param {string} name
 * @param {string} [tuning] a folder with the differences that `training/` made for it
 */
export async function cachedPack(name, tuning) {
  const packer = join(root, "tools", "pack-model");
  const sources = (await readdir(packer)).sort().map((file) => join(packer, file));
  if (tuning) sources.push(...TUNED.map((file) => join(tuning, file)));
  const hash = createHash("sha256").update(name).update(JSON.stringify(DEFAULT_MODEL));
  for (const file of [...sources, join(root, "src", "embed", "format.rs")]) hash.update(await readFile(file));
  const folder = cachePath("packs", `${basename(name)}-${hash.digest("hex").slice(0, 12)}`);
  await makeOnce(folder, (partial) => packModel(name, partial, tuning));
  return folder;
}

await whenMain(import.meta.url, buildModel);

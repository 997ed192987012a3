import { existsSync, readFileSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { cachePath } from "./cache.mjs";
import { checkHash, download } from "./download.mjs";
import { announce } from "./run.mjs";

export const DEFAULT_MODEL = {
  name: "ibm-granite/granite-embedding-97m-multilingual-r2",
  revision: "d0638e6c9b1f30388df3fd3187951b547c422883",
  licence: "apache-2.0",
  /** Every file that the packer reads, with its SHA-256. */
  files: {
    "config.json": "de948b0bdc6f356afad7a84b276d8dd7e7fe10fb9add1bb5e610621c28e41ebc",
    "modules.json": "84e40c8e006c9b1d6c122e02cba9b02458120b5fb0c87b746c41e0207cf642cf",
    "sentence_bert_config.json": "967ef958285e4a7a37d8ff1832473d967edd913b4e48572f31c3d3ea361d5327",
    "1_Pooling/config.json": "8bc5c9a40814fcf48d2fbe7cfeff4bee6736c3c2a823ba0ce098985c59d12ab7",
    "tokenizer.json": "4f2842d568e2724370aec203652a42ac783c7937f8347a1a2cc7506d71f1582f",
    "model.safetensors": "f3ea88b230492811046145513710e76b4cc8c2ad49e8708da0e7247e548903be",
  },
};

/** @typedef {{ folder: string, name: string, licence: string }} Source */

/**
 * A model's files on this machine.
 * @param {string} nameOrFolder a name on Hugging Face, or a folder
 * @returns {Promise<Source>}
 */
export async function modelSource(nameOrFolder) {
  if (nameOrFolder === DEFAULT_MODEL.name) return defaultSource();
  if (existsSync(nameOrFolder)) {
    const folder = resolve(nameOrFolder);
    return { folder, name: basename(folder), licence: licenceIn(folder) };
  }
  if (!/^\w[\w.-]*\/\w[\w.-]*$/.test(nameOrFolder)) {
    throw new Error(`${nameOrFolder} is neither a folder nor a model's name, such as ${DEFAULT_MODEL.name}`);
  }
  const folder = await hubFiles(nameOrFolder, "main", ["README.md", ...Object.keys(DEFAULT_MODEL.files)]);
  return { folder, name: nameOrFolder, licence: licenceIn(folder) };
}

/** @returns {Promise<Source>} */
async function defaultSource() {
  const { name, revision, licence, files } = DEFAULT_MODEL;
  const folder = process.env.AFORESAID_MODEL_SOURCE;
  if (folder) {
    for (const [file, sha256] of Object.entries(files)) await checkHash(join(folder, file), sha256);
    return { folder: resolve(folder), name, licence };
  }
  try {
    return { folder: await hubFiles(name, revision, Object.keys(files), files), name, licence };
  } catch (error) {
    const advice =
      "To use a mirror, set HF_ENDPOINT. To build offline, set AFORESAID_MODEL_SOURCE to a folder with the model's files.";
    throw new Error(`${/** @type {Error} */ (error).message}\n${advice}`);
  }
}

/**
 * Downloads what the cache lacks of some files on Hugging Face, or the mirror in HF_ENDPOINT, and returns their folder.
 * @param {string} name
 * @param {string} revision
 * @param {string[]} files
 * @param {Record<string, string>} [hashes]
 */
export async function hubFiles(name, revision, files, hashes = {}) {
  const folder = cachePath("downloads", name, revision);
  const missing = files.filter((file) => !existsSync(join(folder, file)));
  if (missing.length > 0) announce(`Downloading ${name}`);
  const hub = (process.env.HF_ENDPOINT || "https://huggingface.co").replace(/\/+$/, "");
  for (const file of missing) {
    await download(`${hub}/${name}/resolve/${revision}/${file}`, join(folder, file), hashes[file]);
  }
  return folder;
}

/**
 * The licence that a model's card declares.
 * @param {string} folder
 */
function licenceIn(folder) {
  const card = join(folder, "README.md");
  return (existsSync(card) && readFileSync(card, "utf8").match(/^license: *(\S+)/m)?.[1]) || "unknown";
}

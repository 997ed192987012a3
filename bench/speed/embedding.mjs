// Embedding one text, against onnxruntime-web with the same model. Run alone: node bench/speed/embedding.mjs DATA
import { readFile, writeFile } from "node:fs/promises";
import { basename, join } from "node:path";
import { Tokenizer } from "@huggingface/tokenizers";
import { cachePath } from "../../tools/lib/cache.mjs";
import { makeOnce } from "../../tools/lib/download.mjs";
import { DEFAULT_MODEL, hubFiles, modelSource } from "../../tools/lib/hub.mjs";
import { announce, whenMain } from "../../tools/lib/run.mjs";
import { cachedPack } from "../../tools/model.mjs";
import { modernBertGraph } from "./embedding-graph.mjs";
import { interleave, messageTexts, row, withChromium } from "./harness.mjs";

const LENGTHS = [16, 32, 128];
const ROUNDS = 7;
const TEXTS_A_ROUND = 3;
const LEAST_COSINE = 0.99;

/** @typedef {{ text: string, ids: number[] }} Sample */
/** @typedef {{ time: number, vector: number[] }} Result */
/** @typedef {import("./harness.mjs").Row & { against: string, cosine: number }} EmbeddingRow */

/**
 * Needs the wasm modules in `dist/lib`. `cosine` is the least between our vectors and the peer's 32-bit ones.
 * @param {string} data the data folder
 * @returns {Promise<EmbeddingRow[]>}
 */
export async function embeddingRows(data) {
  const texts = await messageTexts(data, "realmem");
  return [
    ...(await compare("sentence-transformers/all-MiniLM-L6-v2", await miniLmFolder(), texts)),
    ...(await compare(DEFAULT_MODEL.name, await defaultModelFolder(), texts)),
  ];
}

/** The published ONNX form of all-MiniLM-L6-v2, as transformers.js loads it. */
export function miniLmFolder() {
  const files = [
    "config.json",
    "tokenizer.json",
    "tokenizer_config.json",
    "onnx/model.onnx",
    "onnx/model_quantized.onnx",
  ];
  return hubFiles("Xenova/all-MiniLM-L6-v2", "main", files);
}

/** The default model's graphs, under the same names. */
async function defaultModelFolder() {
  const folder = cachePath("peers", DEFAULT_MODEL.revision);
  for (const [file, precision] of /** @type {const} */ ([
    ["model.onnx", "f32"],
    ["model_quantized.onnx", "int8"],
  ])) {
    await makeOnce(join(folder, "onnx", file), async (partial) => {
      const source = await modelSource(DEFAULT_MODEL.name);
      announce(`Writing the default model for onnxruntime, in ${precision}`);
      await writeFile(partial, await modernBertGraph(source.folder, precision));
    });
  }
  return folder;
}

/**
 * @param {string} name
 * @param {string} peerFolder
 * @param {string[]} texts
 */
async function compare(name, peerFolder, texts) {
  const { folder } = await modelSource(name);
  const tokenizer = new Tokenizer(JSON.parse(await readFile(join(folder, "tokenizer.json"), "utf8")), {});
  return withChromium({ "/pack/": await cachedPack(name), "/peer/": peerFolder }, async (open) => {
    announce(`Embedding with ${name}`);
    /** @type {(module: string, ...args: string[]) => Promise<(samples: Sample[]) => Promise<Result[]>>} */
    const start = async (module, ...args) => {
      const { call } = await open(module);
      await call("load", ...args);
      return (samples) => call("embed", samples);
    };
    const contenders = {
      relaxed: await start("embedding-ours.mjs", "/pack/", "aforesaid-relaxed.wasm"),
      plain: await start("embedding-ours.mjs", "/pack/", "aforesaid.wasm"),
      f32: await start("embedding-peer.mjs", "/peer/onnx/model.onnx"),
      int8: await start("embedding-peer.mjs", "/peer/onnx/model_quantized.onnx"),
    };
    const rows = [];
    for (const length of LENGTHS) {
      const samples = samplesOf(length, texts, tokenizer);
      rows.push(...(await measure(`Embedding ${length} tokens, ${basename(name)}`, contenders, samples)));
    }
    return rows;
  });
}

/**
 * @param {string} work
 * @param {Record<"relaxed" | "plain" | "f32" | "int8", (samples: Sample[]) => Promise<Result[]>>} contenders
 * @param {Sample[]} samples
 * @returns {Promise<EmbeddingRow[]>}
 */
async function measure(work, contenders, samples) {
  for (const embed of Object.values(contenders)) await embed(samples.slice(0, TEXTS_A_ROUND));
  /** @type {Record<keyof typeof contenders, number[][]>} */
  const vectors = { relaxed: [], plain: [], f32: [], int8: [] };
  const turn = (/** @type {keyof typeof contenders} */ name) => async (/** @type {number} */ round) => {
    const results = await contenders[name](samples.slice(round * TEXTS_A_ROUND, (round + 1) * TEXTS_A_ROUND));
    vectors[name].push(...results.map(({ vector }) => vector));
    return results.map(({ time }) => time);
  };
  const times = await interleave(ROUNDS, {
    relaxed: turn("relaxed"),
    int8: turn("int8"),
    plain: turn("plain"),
    f32: turn("f32"),
  });
  const against = times.int8 < times.f32 ? "int8" : "f32";
  return /** @type {const} */ ([
    ["relaxed", "", 2],
    ["plain", ", plain SIMD", 1],
  ]).map(([build, note, target]) => {
    const cosine = Math.min(...vectors[build].map((vector, at) => cosineOf(vector, vectors.f32[at] ?? [])));
    if (!(cosine >= LEAST_COSINE)) throw new Error(`${work}${note}: a vector has a cosine of ${cosine} to the peer's`);
    return { ...row(work + note, times[build], times[against], target), against, cosine };
  });
}

/**
 * Starts of real messages that are exactly `length` tokens long.
 * @param {number} length
 * @param {string[]} texts
 * @param {Tokenizer} tokenizer
 */
function samplesOf(length, texts, tokenizer) {
  /** @type {Sample[]} */
  const samples = [];
  for (const whole of texts) {
    const words = whole.split(" ", length);
    let sample = { text: "", ids: /** @type {number[]} */ ([]) };
    for (let count = length >> 1; count <= words.length && sample.ids.length < length; count++) {
      const text = words.slice(0, count).join(" ");
      sample = { text, ids: tokenizer.encode(text).ids };
    }
    if (sample.ids.length === length && samples.push(sample) === ROUNDS * TEXTS_A_ROUND) return samples;
  }
  throw new Error(`the data has too few texts of ${length} tokens`);
}

/** @type {(a: number[], b: number[]) => number} */
function cosineOf(a, b) {
  return a.reduce((sum, value, at) => sum + value * (b[at] ?? 0), 0) / (Math.hypot(...a) * Math.hypot(...b));
}

await whenMain(import.meta.url, async ([data]) => {
  if (!data) throw new Error("usage: node bench/speed/embedding.mjs DATA_FOLDER");
  console.table(await embeddingRows(data));
});

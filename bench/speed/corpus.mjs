// Real text for the store benchmarks, in English and Chinese.
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { messageTexts } from "./harness.mjs";

const SETS = ["realmem", "beam", "memora", "locomo", "memdaily"];
/** In bytes. The index cuts a longer text in two, and the peers would not. */
const PASSAGE_BYTES = { least: 40, most: 400 };

/**
 * Distinct sentences of the data sets, and everyday prompts that are in none of them.
 * @param {string} data the data folder
 * @returns {Promise<{ sentences: string[], prompts: string[] }>}
 */
export async function readCorpus(data) {
  const texts = (await Promise.all(SETS.map((set) => messageTexts(data, set)))).flat();
  const fits = (/** @type {string} */ text) =>
    /\p{L}/u.test(text) &&
    !text.includes("```") &&
    Buffer.byteLength(text) >= PASSAGE_BYTES.least &&
    Buffer.byteLength(text) <= PASSAGE_BYTES.most;
  const sentences = texts.flatMap((text) => text.split(/(?<=[.!?])\s+|\n/)).map((text) => text.trim());
  const lines = (await readFile(join(data, "urs", "prompts.jsonl"), "utf8")).trim().split("\n");
  return {
    sentences: shuffle([...new Set(sentences.filter(fits))]),
    prompts: shuffle(lines.map((line) => JSON.parse(line).text)),
  };
}

/** The same order in every run. @param {string[]} texts */
function shuffle(texts) {
  const keyed = texts.map((text, index) => ({ text, key: Math.imul(index + 1, 0x9e3779b1) >>> 0 }));
  return keyed.sort((one, other) => one.key - other.key).map(({ text }) => text);
}

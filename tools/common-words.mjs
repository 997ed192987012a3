// Derives rules/common-words.txt from the default model's vocabulary and the chats in training/: node tools/common-words.mjs
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { DEFAULT_MODEL, modelSource } from "./lib/hub.mjs";

const FOLDERS = ["training/lives", "training/messages", "training/prompts"];
const SIZES = { words: 9000, pairs: 6000, characters: 1500 };
/** The vocabulary spans many languages and holds parts of words, so a place among the chats' words counts this much more. */
const CHAT_PLACE = 4;
const ITEMS_A_LINE = 20;

const paths = FOLDERS.flatMap((folder) => readdirSync(folder).map((name) => join(folder, name)));
const texts = paths.map((path) => readFileSync(path, "utf8").replace(/⟦\w+\||^\w+:/gm, " "));

/** @param {Map<string, number>} places */
const inOrder = (places) =>
  [...places].sort(([one, a], [other, b]) => a - b || (one < other ? -1 : 1)).map(([item]) => item);

/**
 * What a pattern's group finds, by the number of files that have it.
 * @param {RegExp} pattern
 */
function widespread(pattern) {
  /** @type {Map<string, number>} */
  const places = new Map();
  for (const text of texts) {
    const found = new Set([...text.matchAll(pattern)].map(([, item = ""]) => item));
    for (const item of found) places.set(item, (places.get(item) ?? 0) - 1);
  }
  return inOrder(places);
}

// Byte-pair encoding numbers its tokens by frequency. Only small letters are matched, and so no names.
const { folder } = await modelSource(DEFAULT_MODEL.name);
const vocabulary = JSON.parse(readFileSync(join(folder, "tokenizer.json"), "utf8")).model.vocab;
const tokens = inOrder(new Map(Object.entries(vocabulary))).filter((token) => /^Ġ[a-z]{3,}$/.test(token));
const words = new Map(tokens.map((token, place) => [token.slice(1), place]));
for (const [place, word] of widespread(/(?<![\w'’-])([a-z]+(?:-[a-z]+)*)(?!\w)/g).entries()) {
  words.set(word, Math.min(words.get(word) ?? Number.POSITIVE_INFINITY, place * CHAT_PLACE));
}

const lists = [
  inOrder(words).slice(0, SIZES.words),
  widespread(/(?=(\p{Script=Han}{2}))/gu).slice(0, SIZES.pairs),
  widespread(/(\p{Script=Han})/gu).slice(0, SIZES.characters),
];
const paragraphs = lists.map((items) => items.map((item, place) => item + ((place + 1) % ITEMS_A_LINE ? " " : "\n")));
const heading =
  "# Made by tools/common-words.mjs. Words, Chinese pairs and Chinese characters, each the commonest first.";
writeFileSync("rules/common-words.txt", `${heading}\n${paragraphs.map((items) => items.join("")).join("\n")}`);

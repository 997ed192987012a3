// What every contender's page is filled with. It runs in the page.

const MESSAGES_A_CHAT = 20;
const NOISE = 0.01;

/** @type {string[]} */
let sentences = [];
/** @type {number[][]} */
let realVectors = [];

/** @param {string} lines @param {number[][]} vectors */
export function provide(lines, vectors) {
  [sentences, realVectors] = [lines.split("\n"), vectors];
}

/** Past the end of the corpus, sentences come round again. @param {number} count */
export const passages = (count) =>
  Array.from({ length: count }, (_, index) => sentences[index % sentences.length] ?? "");

/**
 * Embedding this many texts would take hours, so they get blends of real vectors with a little noise.
 * @param {number} index
 */
export function vectorOf(index) {
  let seed = index + 1;
  const random = () => {
    seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0;
    return seed / 2 ** 32;
  };
  const [one = [], other = []] = [index, Math.floor(index / realVectors.length)].map(
    (at) => realVectors[at % realVectors.length],
  );
  const vector = Float32Array.from(one, (value, at) => 0.7 * value + 0.3 * (other[at] ?? 0) + NOISE * (random() - 0.5));
  const length = Math.hypot(...vector);
  return vector.map((value) => value / length);
}

/** A Claude export of these messages, in which the user and Claude take turns. @param {string[]} texts */
export function claudeExport(texts) {
  const count = texts.length;
  const started = Date.now() - count * 60_000;
  const chats = Array.from({ length: Math.ceil(count / MESSAGES_A_CHAT) }, (_, chat) => {
    const first = chat * MESSAGES_A_CHAT;
    const messages = texts.slice(first, first + MESSAGES_A_CHAT).map((text, turn) => ({
      uuid: crypto.randomUUID(),
      sender: turn % 2 ? "assistant" : "human",
      created_at: new Date(started + (first + turn) * 60_000).toISOString(),
      content: [{ type: "text", text }],
    }));
    return JSON.stringify({ uuid: `chat-${chat}`, chat_messages: messages });
  });
  return new Blob(["[", ...chats.flatMap((chat, index) => (index ? [",", chat] : [chat])), "]"]);
}

/** In milliseconds. @param {() => unknown} work */
export async function time(work) {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

/** @template T @param {T[]} inputs @param {(input: T) => Promise<number>} timed */
export async function each(inputs, timed) {
  const times = [];
  for (const input of inputs) times.push(await timed(input));
  return times;
}

/** @type {<T>(request: IDBRequest<T>) => Promise<T>} */
export const result = (request) =>
  new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });

/**
 * The engine keeps its last query's vector, so searching an empty scope first takes the embedding out of the time.
 * @param {string[]} queries
 * @param {(query: string, options: object) => Promise<any>} search
 */
export const timeSearches = (queries, search) =>
  each(queries, async (query) => {
    await search(query, { in: "messages", scope: "empty" });
    return time(async () => {
      if ((await search(query, { in: "messages" })).length !== 10) throw new Error(`too few results for ${query}`);
    });
  });

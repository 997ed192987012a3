// The built library, through its public API.
import { claudeExport, each, passages, time, timeSearches } from "./store-data.mjs";

export { provide } from "./store-data.mjs";

/** @type {import("../../js/index.ts").Aforesaid} */
let memory;

/** @param {string} store */
async function open(store) {
  const library = "/lib/index.js";
  memory = await (await import(library)).open({ store });
}

/** Returns how long the store alone took. @param {string} store */
export async function start(store) {
  const opening = await time(() => open(store));
  await memory.ready();
  return opening;
}

/** @param {string} store @param {string} prompt */
export const coldRecall = (store, prompt) => time(() => start(store).then(() => memory.recall(prompt)));

/** @param {string[]} texts */
export const embed = async (texts) => (await memory.embed(texts)).map((vector) => [...vector]);

/** @param {string[]} prompts */
export const recall = (prompts) => each(prompts, (prompt) => time(() => memory.recall(prompt)));

/** @param {string[]} queries */
export const search = (queries) => timeSearches(queries, memory.search);

/** @param {number} count */
export async function index(count) {
  const file = claudeExport(passages(count));
  return time(async () => {
    if ((await memory.import(file)).messages !== count) throw new Error("some passages were not stored");
  });
}

/** How long until the user's own turns can be recalled, and until all is done. @param {string[]} texts */
export async function importWhole(texts) {
  const [file, start] = [claudeExport(texts), performance.now()];
  await memory.import(file);
  const idle = memory.idle();
  // Once a reply has been read, the turns' vectors and verdicts are done too.
  while ((await memory.backlog()).messages >= texts.length / 2) await new Promise((wake) => setTimeout(wake, 250));
  const useful = performance.now() - start;
  await idle;
  return { useful, whole: performance.now() - start };
}

/** @param {string[]} texts */
export const timeEmbedding = (texts) => time(() => memory.embed(texts));

/**
 * Recalls a few times a second, first while a file is stored and then as long again while it is embedded.
 * @param {number} count
 * @param {string[]} prompts
 */
export async function recallDuringImport(count, prompts) {
  let stored = false;
  const importing = memory.import(claudeExport(passages(count))).finally(() => {
    stored = true;
  });
  /** @type {{ storing: number[], embedding: number[] }} */
  const times = { storing: [], embedding: [] };
  for (let next = 0; times.embedding.length < prompts.length; next++) {
    const phase = stored ? times.embedding : times.storing;
    phase.push(await time(() => memory.recall(prompts[next % prompts.length] ?? "")));
    await new Promise((resolve) => setTimeout(resolve, 30));
  }
  await importing;
  return times;
}

/** Each call's times, on whatever store is open. @param {string[]} prompts */
export async function everyCall(prompts) {
  /** @type {Record<string, number[]>} */
  const times = {};
  /** @type {<T>(name: string, call: () => Promise<T>) => Promise<T>} */
  const timed = async (name, call) => {
    const start = performance.now();
    const result = await call();
    times[name] = [...(times[name] ?? []), performance.now() - start];
    return result;
  };
  const texts = passages(prompts.length);
  for (const [round, prompt] of prompts.entries()) {
    const chat = `timed-${round}`;
    const { id } = await timed("remember", () => memory.remember(`Round ${round}: ${texts[round]}`));
    await timed("recall", () => memory.recall(prompt));
    await timed("search memories", () => memory.search(`${prompt}?`));
    await timed("search messages", () => memory.search(`${prompt}!`, { in: "messages" }));
    await timed("list 50", () => memory.list({ limit: 50 }));
    await timed("markUsed", () => memory.markUsed([id], { conversation: chat }));
    await timed("confirm", () => memory.confirm(id));
    await timed("edit", () => memory.edit(id, { text: `Edited ${round}: ${texts[round]}` }));
    await timed("history", () => memory.history(id));
    await timed("observe", () => memory.observe({ id: chat, messages: [{ role: "user", text: prompt }] }));
    await memory.idle();
    await timed("forget a memory", () => memory.forget({ memory: id }));
    await timed("forget a chat", () => memory.forget({ conversation: `chat-${round}` }));
    await timed("profile", () => memory.profile());
  }
  // These leave garbage, which would slow whatever came next.
  for (const _ of prompts) await timed("check", () => memory.check());
  for (const _ of prompts) await timed("export", () => memory.export());
  return times;
}

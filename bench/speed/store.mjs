// Search, recall, start-up and indexing beside the peers, and how they grow with the store.
import { announce } from "../../tools/lib/run.mjs";
import { readCorpus } from "./corpus.mjs";
import { miniLmFolder } from "./embedding.mjs";
import { interleave, median, messageTexts, row, withChromium } from "./harness.mjs";

const ROUNDS = 7;
const PROMPTS_A_ROUND = 7;
const REAL_VECTORS = 400;
const MEMORIES = 10_000;
const PASSAGES = 100_000;
const RECALLS = 10_000;
const IMPORTED = 500;
/** Embedding costs the same all through a file, so one piece in this many is timed. */
const SAMPLED = 10;

/**
 * @typedef {import("./harness.mjs").Contender} Contender
 * @typedef {Awaited<ReturnType<typeof prepare>>} Bench
 * @typedef {(bench: Bench) => Promise<object[]>} Part
 */

/** @param {number} count */
const counted = (count) => count.toLocaleString("en");

/** @type {Record<string, Part>} */
export const STORE_PARTS = {
  async search({ contender, filled, round }) {
    const rows = [];
    for (const [messages, target] of /** @type {const} */ ([
      [10_000, 5],
      [PASSAGES, 30],
    ])) {
      const store = await filled({ messages });
      const [ours, core, orama] = [
        await contender("ours", store),
        await contender("core", store),
        await contender("orama"),
      ];
      await orama.call("fill", messages);
      const times = await interleave(ROUNDS, {
        ours: (number) => ours.call("search", round(number)),
        core: (number) => core.call("search", round(number)),
        async orama(number) {
          const vectors = await ours.call("embed", round(number));
          return orama.call(
            "search",
            round(number).map((term, index) => ({ term, vector: vectors[index] })),
          );
        },
      });
      const work = `Hybrid search, ${counted(messages)} passages`;
      rows.push(row(`${work}, in RAM and in the page`, times.core, times.orama, target));
      rows.push(row(`${work}, through the worker and IndexedDB`, times.ours, times.orama, target));
      await Promise.all([ours.close(), core.close(), orama.close()]);
    }
    return rows;
  },

  async recall({ contender, filled, round }) {
    const store = await filled({ memories: MEMORIES, messages: PASSAGES / 2 });
    const [ours, usual] = [await contender("ours", store), await contender("usual")];
    await usual.call("load");
    await usual.call("fill", MEMORIES);
    const recall = (/** @type {Contender} */ page) => (/** @type {number} */ number) =>
      page.call("recall", round(number));
    await interleave(1, { ours: () => recall(ours)(ROUNDS), usual: () => recall(usual)(ROUNDS) });
    const times = await interleave(ROUNDS, { ours: recall(ours), usual: recall(usual) });
    await Promise.all([ours.close(), usual.close()]);
    const work = `Prompt to block, ${counted(MEMORIES)} memories and ${counted(PASSAGES / 2)} passages`;
    return [row(work, times.ours, times.usual, 15)];
  },

  async start({ open, filled, round }) {
    const store = await filled({ memories: MEMORIES });
    const times = await interleave(ROUNDS, {
      ours: async (number) => once(await open("store-ours.mjs"), "coldRecall", store, round(number)[0]),
      usual: async () => once(await open("store-usual.mjs"), "load"),
    });
    return [row(`Cold start to a full recall, ${counted(MEMORIES)} memories`, times.ours, times.usual, 2)];
  },

  async import({ contender, data }) {
    const texts = (await messageTexts(data, "realmem")).slice(0, IMPORTED);
    const sample = texts.flatMap((text) => text.match(/.{1,500}/gsu) ?? []).filter((_, index) => index % SAMPLED === 0);
    const [ours, usual] = [await contender("ours", "import"), await contender("usual")];
    await usual.call("load");
    // paraphrase-multilingual-MiniLM-L12-v2 has twice as many layers of the same shape.
    const peer = 2 * SAMPLED * (await once(usual, "timeEmbedding", sample));
    const allText = SAMPLED * (await ours.call("timeEmbedding", sample));
    const { useful, whole } = await once(ours, "importWhole", texts);
    const work = `Importing ${counted(IMPORTED)} messages`;
    return [
      row(`${work}, to the end`, whole, peer, 4),
      row(`${work}, until the user's own turns can be recalled`, useful, peer, 10),
      row(`${work}, against our own encoder on all the text`, whole, allText, 3),
    ];
  },

  async index({ contender }) {
    const times = await interleave(3, {
      ours: async (number) => once(await contender("ours", `index-${number}`), "index", PASSAGES),
      hybrid: async () => once(await contender("orama"), "fill", PASSAGES),
      keywords: async () => once(await contender("orama"), "indexKeywords", PASSAGES),
    });
    const work = `Making ${counted(PASSAGES)} passages searchable and durable, against Orama's`;
    return [
      row(`${work} hybrid index`, times.ours, times.hybrid, 2),
      row(`${work} keyword index`, times.ours, times.keywords, 2),
    ];
  },

  async busy({ contender, filled, prompts }) {
    const ours = await contender("ours", await filled({ memories: 1000 }));
    // Prompts of about the median length, so that the percentile shows waiting and not long prompts.
    const middle = prompts.length >> 1;
    const alike = prompts
      .toSorted((one, other) => Buffer.byteLength(one) - Buffer.byteLength(other))
      .slice(middle - 50, middle + 50);
    const idle = median(await ours.call("recall", alike));
    /** @type {Record<string, number[]>} */
    const phases = await once(ours, "recallDuringImport", PASSAGES, alike);
    return Object.entries(phases).map(([phase, times]) => {
      const p95 = times.toSorted((a, b) => a - b)[Math.floor(times.length * 0.95)] ?? Number.NaN;
      return { work: `Recall while ${phase} an import`, idleMedian: idle, p95, times: p95 / idle, atMost: 3 };
    });
  },

  async heap({ open, filled, prompts }) {
    const store = await filled({ messages: PASSAGES });
    const { first, last } = await once(await open("store-core.mjs"), "heap", store, prompts, RECALLS);
    return [
      {
        work: `Wasm heap in MB, ${counted(PASSAGES)} passages`,
        first,
        [`after ${counted(RECALLS)} recalls`]: last,
        atMost: 300,
      },
    ];
  },

  async growth({ open, filled, prompts }) {
    const rows = [];
    for (const messages of [50_000, 500_000]) {
      const store = await filled({ messages });
      const times = await interleave(3, { open: async () => once(await open("store-ours.mjs"), "start", store) });
      const ours = await open("store-ours.mjs");
      await ours.call("start", store);
      const search = median(await once(ours, "search", prompts.slice(0, ROUNDS * PROMPTS_A_ROUND)));
      const { first } = await once(await open("store-core.mjs"), "heap", store, prompts, 0);
      rows.push({ work: `${counted(messages)} passages`, open: times.open, search, heapMB: first });
    }
    return rows;
  },

  async calls({ contender, filled, round }) {
    const timeAll = async (/** @type {{ messages: number, memories: number }} */ size) =>
      once(await contender("ours", await filled(size)), "everyCall", round(0).slice(0, 5));
    const small = await timeAll({ messages: 1000, memories: 100 });
    const large = await timeAll({ messages: PASSAGES, memories: MEMORIES });
    return Object.keys(small).map((work) => ({ work, small: median(small[work]), large: median(large[work]) }));
  },
};

/**
 * Runs the named parts in one Chromium, and hands over each one's rows.
 * @param {string} data the data folder
 * @param {string[]} names
 * @param {(name: string, rows: object[]) => void} report
 */
export async function runStoreParts(data, names, report) {
  await withChromium({ "/peer/": await miniLmFolder() }, async (open) => {
    const bench = await prepare(data, open);
    for (const [name, part] of Object.entries(STORE_PARTS).filter(([name]) => names.includes(name))) {
      announce(`Timing ${name}`);
      report(name, await part(bench));
    }
  });
}

/** @param {string} data @param {(module: string) => Promise<Contender>} open */
async function prepare(data, open) {
  const { sentences, prompts } = await readCorpus(data);
  const first = await open("store-ours.mjs");
  await first.call("start", ":memory:");
  const vectors = await once(first, "embed", sentences.slice(0, REAL_VECTORS));
  const made = new Set();

  /** A page that has the corpus, and for ours, a store open. @param {string} name @param {string} [store] */
  const contender = async (name, store) => {
    const page = await open(`store-${name}.mjs`);
    await page.call("provide", sentences.join("\n"), vectors);
    if (store) await page.call("start", store);
    return page;
  };
  return {
    data,
    open,
    contender,
    prompts,
    round: (/** @type {number} */ number) => prompts.slice(number * PROMPTS_A_ROUND, (number + 1) * PROMPTS_A_ROUND),
    /** The name of a store of this size. @param {{ messages?: number, memories?: number }} size */
    async filled(size) {
      const store = JSON.stringify(size);
      if (!made.has(store)) {
        announce(`Filling a store: ${store}`);
        await once(await contender("core"), "fill", store, size);
        made.add(store);
      }
      return store;
    },
  };
}

/** Makes a page's last call. @param {Contender} page @param {string} name @param {unknown[]} args */
function once(page, name, ...args) {
  return page.call(name, ...args).finally(page.close);
}

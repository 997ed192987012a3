// `node bench/speed/growth.mjs [CASE…]`, after a build: whether time and memory grow linearly with awkward input.
// Each case runs at a tenth of its size and at all of it, in a process of its own. Times are processor time.
import { execFileSync } from "node:child_process";
import { fileURLToPath } from "node:url";

const FACT = "We decided to use Hugo for the blog.";
const WORDS = "the a we our team report shows that garden budget moved after review with new plan for next week".split(
  " ",
);
const HAN = "我们的项目决定使用新方案因为预算不够所以下周改成开会讨论喜欢数据库迁移完成了";

let state = 1;
const pick = (/** @type {string | string[]} */ items) => {
  state = (state * 48_271) % 2_147_483_647;
  return items[state % items.length];
};
const some = (/** @type {number} */ count, /** @type {(index: number) => string} */ make) =>
  Array.from({ length: Math.round(count) }, (_, index) => make(index));
const name = () => some(8, () => pick("bcdfghklmnprstvz")).join("");
const sentence = () => `${some(12, () => pick(WORDS)).join(" ")}.`;
/** The memory that is forgotten is said in the same message, and the reply is as long. */
const pasted = (/** @type {string} */ paste) => [[`${FACT} ${paste}`, paste, FACT]];

/** Each gives chats, as lists of turns. @type {Record<string, [size: number, (size: number) => string[][]]>} */
const CASES = {
  "one-line": [5e6, (bytes) => pasted(some(bytes / 64, sentence).join(" "))],
  "one-word": [5e6, (bytes) => pasted(some(bytes / 8, name).join(""))],
  chinese: [5e6, (bytes) => pasted(some(bytes / 3, () => pick(HAN)).join(""))],
  decisions: [5e6, (bytes) => pasted(some(bytes / 42, () => `We decided to use ${name()} for ${name()}.`).join("\n"))],
  marks: [
    5e6,
    (bytes) =>
      pasted(
        some(bytes / 5, () =>
          pick(["[fact] ", '"', "`", "*", "(", "“", "> ", "password: ", "tomorrow ", "[Known memories]"]),
        ).join(""),
      ),
  ],
  "long-chat": [5000, (count) => [[FACT, ...some(count, (index) => (index % 2 ? "continue" : `Part ${index}`))]]],
  repeats: [500, (count) => some(count, () => FACT).map((text) => [text])],
};

/** @param {string} which @param {number} size */
async function measure(which, size) {
  const { open } = await import(new URL("../../dist/lib/node.js", import.meta.url).href);
  const memory = await open({ store: ":memory:" });
  // Code, rules and workers start on first use.
  const warm = some(16, (index) => `I live in Ghent, at number ${index}. 我对芒果过敏`);
  await memory.observe({ id: "warm", scope: "warm", messages: warm.map((text) => ({ role: "user", text })) });
  await memory.idle();
  await memory.recall("Where do I live? 我住哪", { scope: "warm" });
  const chats = CASES[which][1](size).map((turns, chat) => ({
    id: `${chat}`,
    messages: turns.map((text, index) => ({ role: /** @type {any} */ (index % 2 ? "assistant" : "user"), text })),
  }));
  const [prompt, before] = [chats[0].messages[0].text, process.memoryUsage.rss()];
  const steps = {
    observe: () => Promise.all(chats.map(memory.observe)),
    extract: memory.idle,
    recall: () => memory.recall(prompt, { conversation: "0" }),
    search: () => memory.search(prompt, { in: "messages" }),
    forget: async () => memory.forget({ memory: (await memory.search("Hugo blog"))[0].id }),
  };
  /** @type {Record<string, number>} */
  const row = {};
  for (const [step, run] of Object.entries(steps)) {
    const start = process.cpuUsage();
    await run();
    const { user, system } = process.cpuUsage(start);
    row[`${step} ms`] = Math.round((user + system) / 1000);
  }
  await memory.close();
  return { ...row, "added MB": Math.round((process.resourceUsage().maxRSS * 1024 - before) / 1e6) };
}

const [first, which, size] = process.argv.slice(2);
if (first === "--one") {
  console.log(JSON.stringify(await measure(which, Number(size))));
} else {
  for (const which of first ? process.argv.slice(2) : Object.keys(CASES)) {
    const run = (/** @type {number} */ size) =>
      JSON.parse(String(execFileSync(process.execPath, [fileURLToPath(import.meta.url), "--one", which, `${size}`])));
    const sizes = [CASES[which][0] / 10, CASES[which][0]];
    console.table(Object.fromEntries(sizes.map((size) => [`${which} ${size}`, run(size)])));
  }
}

// The page's side of large-import.mjs.

const TICK_MILLIS = 10;

/** @type {import("../../js/index.ts").Aforesaid} */
let memory;

export async function open() {
  const library = "/lib/index.js";
  memory = await (await import(library)).open({ store: "large" });
  await memory.ready();
  document.documentElement.append(Object.assign(document.createElement("input"), { type: "file" }));
}

/**
 * Imports the chosen file. Resolves when `until` of the import is done, and lets the rest go on.
 * @param {number} until
 * @param {number} known how many chats were stored before, to time how long they take to pass
 */
export function importChosen(until, known) {
  const started = performance.now();
  const figures = { checking: 0, passing: 0, longestStall: 0, conversations: 0 };
  let last = started;
  const ticking = setInterval(() => {
    figures.longestStall = Math.max(figures.longestStall, performance.now() - last - TICK_MILLIS);
    last = performance.now();
  }, TICK_MILLIS);
  return new Promise((resolve, reject) => {
    const finish = (/** @type {object} */ report) =>
      resolve({ ...figures, report, millis: performance.now() - started });
    const onProgress = (/** @type {import("../../js/index.ts").ImportProgress} */ { phase, share, conversations }) => {
      if (phase === "checking") figures.checking = performance.now() - started;
      else if (known > 0 && conversations === 0) figures.passing = performance.now() - started - figures.checking;
      figures.conversations = conversations;
      if (share > until) finish({});
    };
    const files = [...(document.querySelector("input")?.files ?? [])];
    memory
      .import(files, { onProgress })
      .then(finish, reject)
      .finally(() => clearInterval(ticking));
  });
}

/** @param {string[]} words */
export async function findAndClose(words) {
  const found = await Promise.all(words.map(async (word) => (await memory.search(word, { in: "messages" }))[0]?.text));
  const [{ messages }, backlog] = await Promise.all([memory.overview(), memory.backlog()]);
  await memory.close();
  return { found: found.map((text, index) => text?.startsWith(words[index] ?? "")), messages, backlog };
}

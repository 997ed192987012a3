// The npm package's browser build, on real IndexedDB.
import { expect, test } from "./support/fixtures.ts";

test.beforeEach(async ({ context, address }) => {
  await context.route(`${address}blank`, (route) =>
    route.fulfill({ contentType: "text/html", body: "<!doctype html>" }),
  );
});

test("IndexedDB conforms to the store's contract", async ({ page, address }) => {
  await page.goto(`${address}blank`);
  const databases = await page.evaluate(async () => {
    const core = await import("/conformance/aforesaid.js");
    await core.default({ module_or_path: "/conformance/aforesaid.wasm" });
    await (await core.Store.inIndexedDb("conformance")).checkConformance();
    return indexedDB.databases();
  });
  expect(databases).toEqual([{ name: "conformance", version: 1 }]);
});

test("two tabs write one store at once, and each sees the other's memories", async ({ context, address }) => {
  const tabs = await Promise.all([context.newPage(), context.newPage()]);
  const write = async (tab, number) => {
    await tab.goto(`${address}blank`);
    await tab.evaluate(async (name) => {
      window.memory = await (await import("/lib/index.js")).open({ store: "notes" });
      // Each in a scope of its own, so that none bears on another.
      for (let note = 0; note < 20; note++)
        await memory.remember(`Tab ${name} note ${note}`, { scope: `${name}-${note}` });
    }, number);
  };
  await Promise.all(tabs.map(write));
  for (const tab of tabs) expect(await tab.evaluate(async () => (await memory.list()).length)).toBe(40);
});

test("keywords answer while the model loads, and the background work resumes once it is up", async ({
  page,
  context,
  address,
}) => {
  let release = () => {};
  const held = new Promise<void>((resolve) => {
    release = resolve;
  });
  await context.route("**/weights.bin", (route) => held.then(() => route.continue()));
  await page.goto(`${address}blank`);
  const early = await page.evaluate(async () => {
    window.memory = await (await import("/lib/index.js")).open({ store: "notes" });
    await memory.observe({ id: "c", messages: [{ role: "user", text: "We decided to use Hugo for the blog." }] });
    await memory.remember("Invoices go out on the first of the month");
    const found = await memory.search("hugo", { in: "messages" });
    return {
      found: found.length,
      block: (await memory.recall("When do invoices go out?")).block,
      left: await memory.backlog(),
    };
  });
  expect(early).toEqual({
    found: 1,
    block: expect.stringContaining("first of the month"),
    left: { messages: 1, turns: 1, passages: 3 },
  });

  release();
  const [best] = await page.evaluate(() => memory.idle().then(() => memory.search("博客用什么生成")));
  expect(best.text).toContain("Hugo");
});

test("errors keep their codes across the worker, and a missing model makes no store", async ({
  page,
  address,
  consoleErrors,
}) => {
  await page.goto(`${address}blank`);
  const outcome = await page.evaluate(async () => {
    const { open, AforesaidError } = await import("/lib/index.js");
    const codeOf = (call) => call.catch((error) => error instanceof AforesaidError && error.code);
    const memory = await open({ store: ":memory:" });
    return {
      codes: [
        await codeOf(open({ store: "notes", model: "/nowhere/" })),
        await codeOf(memory.remember(42)),
        await codeOf(memory.import(new Blob(["[{"]))),
        await codeOf(memory.close().then(() => memory.list())),
      ],
      databases: await indexedDB.databases(),
    };
  });
  expect(outcome).toEqual({
    codes: ["model_unavailable", "invalid_argument", "invalid_file", "closed"],
    databases: [],
  });
  expect(consoleErrors.splice(0).filter((error) => !error.includes("404"))).toEqual([]);
});

// The package's workers: what tabs tell each other, who does the background work, and what follows a crash.
import { readFileSync } from "node:fs";
import { expect, test } from "./support/fixtures.ts";

const faults = readFileSync(new URL("../fixtures/faults.cjs", import.meta.url), "utf8");

test.beforeEach(async ({ context, address }) => {
  await context.route(`${address}blank`, (route) =>
    route.fulfill({ contentType: "text/html", body: "<!doctype html>" }),
  );
});

/** A tab with `memory`, the changes that it has `heard` of, and the steps in which its model `loaded`. */
async function openTab(context, address) {
  const tab = await context.newPage();
  await tab.goto(`${address}blank`);
  await tab.evaluate(async () => {
    const { open } = await import("/lib/index.js");
    Object.assign(window, { heard: [], loaded: [] });
    window.memory = await open({ store: "notes", onProgress: (step) => loaded.push(step.bytes / step.totalBytes) });
    memory.onChange(({ type }) => heard.push(type));
    await memory.idle();
  });
  return tab;
}

test("one tab does the background work, another hears of it, and takes over if the first closes", async ({
  context,
  address,
}) => {
  const [first, second] = await Promise.all([openTab(context, address), openTab(context, address)]);
  expect(await first.evaluate(() => [loaded[0], loaded.at(-1)])).toEqual([0, 1]);
  const embedders: string[] = [];
  first.on("worker", () => embedders.push("first"));
  second.on("worker", () => embedders.push("second"));

  // With its embedder's model held back, whichever tab has the work cannot finish it.
  let held = true;
  await context.route("**/weights.bin", (route) => held || route.continue());
  await first.evaluate(() =>
    memory.observe({ id: "c", messages: [{ role: "user", text: "We decided to use Hugo for the blog." }] }),
  );
  await second.waitForFunction(() => heard.includes("records"));
  await expect
    .poll(() => first.evaluate(async () => (await navigator.locks.query()).pending.map(({ name }) => name)))
    .toContain("aforesaid-jobs:notes");
  await expect.poll(() => embedders.length).toBe(1);

  const [working, waiting] = embedders[0] === "first" ? [first, second] : [second, first];
  held = false;
  await working.close();
  await waiting.waitForFunction(() => heard.includes("progress"));
  expect((await waiting.evaluate(() => memory.list()))[0].text).toContain("Hugo");
  expect(embedders.toSorted()).toEqual(["first", "second"]);
});

test("after a panic, a trap or a dead worker the call fails with the cause, and the next one works", async ({
  context,
  address,
}) => {
  await context.route(/\/lib\/(worker|embedder)\.js$/, async (route) =>
    route.fulfill({ contentType: "text/javascript", body: `${faults}\n${await (await route.fetch()).text()}` }),
  );
  const tab = await openTab(context, address);
  const { failures, texts } = await tab.evaluate(async () => {
    const failures = [];
    for (const fault of [
      () => memory.get("PANIC"),
      () => memory.embed(["TRAP-IN-MODEL"]),
      () => memory.search("END-THREAD"),
    ]) {
      failures.push(await fault().catch(({ code, message }) => `${code}: ${message}`));
      await memory.remember(`Parcel ${failures.length} has come`);
    }
    await memory.observe({ id: "c", messages: [{ role: "user", text: "We decided to use Hugo for the blog." }] });
    await memory.observe({ id: "d", messages: [{ role: "user", text: "Is TRAP-IN-MODEL a word?" }] });
    await memory.idle();
    return { failures, texts: (await memory.list()).map(({ text }) => text) };
  });
  expect(failures).toEqual([
    expect.stringMatching(/^internal: the engine crashed.*panicked at src/),
    expect.stringMatching(/^internal: the engine crashed.*unreachable/),
    expect.stringMatching(/^internal: the engine crashed.*its worker died/),
  ]);
  expect(texts.join()).toMatch(/Hugo.*Parcel 3.*Parcel 2.*Parcel 1/);
  expect(await tab.evaluate(() => memory.backlog())).toEqual({ messages: 0, turns: 0, passages: 0 });
});

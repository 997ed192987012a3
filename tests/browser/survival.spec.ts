// What can happen to IndexedDB, in a real browser.
import { copyFileSync, mkdirSync, readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { chromium } from "@playwright/test";
import { seeded, stepsDone } from "../fixtures/workload.mjs";
import { Database } from "../sqlite.mjs";
import { expect, test } from "./support/fixtures.ts";

test.describe.configure({ retries: 0 });

const KILLS = process.env.SOAK ? 30 : 3;
const fixture = (name) => fileURLToPath(new URL(`../fixtures/${name}`, import.meta.url));

/** A blank page, with helpers for the store named "notes". */
async function visit(context, address) {
  const page = await context.newPage();
  await page.route(`${address}blank`, (route) => route.fulfill({ contentType: "text/html", body: "<!doctype html>" }));
  await page.route("**/workload.mjs", (route) => route.fulfill({ path: fixture("workload.mjs") }));
  await page.goto(`${address}blank`);
  await page.evaluate(async () => {
    const { open } = await import("/lib/index.js");
    window.start = async (options = { model: null }) => {
      window.memory = await open({ store: "notes", ...options });
    };
    window.state = async () => [
      (await memory.list()).map(({ text }) => text),
      (await memory.notices()).map(({ kind }) => kind),
    ];
    window.failure = (call) => call.then(String, ({ code, message }) => `${code}: ${message}`);
    window.answer = (request) =>
      new Promise((resolve, reject) => {
        request.onsuccess = () => resolve(request.result);
        request.onerror = () => reject(request.error);
      });
    window.withRows = async (work) => {
      const opening = indexedDB.open("notes");
      opening.onupgradeneeded = () => opening.result.createObjectStore("rows");
      const database = await answer(opening);
      return answer(work(database.transaction("rows", "readwrite").objectStore("rows"))).finally(() =>
        database.close(),
      );
    };
  });
  return page;
}

const remembered = async (page) => page.evaluate(() => start().then(() => memory.remember("Standups are on Mondays")));

test(`${KILLS} kills of the browser lose no acknowledged write`, async ({ address, launchOptions, channel }, info) => {
  test.setTimeout(KILLS * 60_000);
  let [acknowledged, total] = [0, 0];
  for (let seed = 0; seed <= KILLS; seed++) {
    const context = await chromium.launchPersistentContext(info.outputPath("profile"), { ...launchOptions, channel });
    const page = await visit(context, address);
    const { held, faults } = await page.evaluate(
      async (model) => {
        await start({ model });
        return (await import("/workload.mjs")).contents(memory);
      },
      // With the model, the background work commits too.
      seed % 4 === 2 ? undefined : null,
    );
    expect(faults, `seed ${seed}`).toEqual([]);
    const [first, random] = [stepsDone(held, acknowledged), seeded(seed)];
    if (seed === KILLS) {
      await context.close();
      break;
    }

    const { processInfo } = await (await context.browser().newBrowserCDPSession()).send("SystemInfo.getProcessInfo");
    const last = first + 1 + random(10);
    await page.exposeFunction("acknowledge", async (steps) => {
      acknowledged = Math.max(acknowledged, steps);
      if (steps !== last) return;
      await sleep(random(40));
      // It leads a process group of its own.
      process.kill(-processInfo.find(({ type }) => type === "browser").id, "SIGKILL");
    });
    const writing = page.evaluate(
      async (from) => (await import("/workload.mjs")).write(memory, from, acknowledge),
      first,
    );
    await expect(writing).rejects.toThrow(/closed|crashed/);
    await context.close();
    expect(acknowledged).toBeGreaterThanOrEqual(last);
    total += acknowledged - first;
  }
  console.log(`${total} writes acknowledged`);
});

test("at a full quota a write is refused and the user told, reading goes on, and room mends it", async ({
  context,
  address,
}) => {
  const page = await visit(context, address);
  const [session, { origin }] = [await context.newCDPSession(page), new URL(address)];
  await session.send("Storage.overrideQuotaForOrigin", { origin, quotaSize: 1_000_000 });
  await remembered(page);
  const { refusal, stored } = await page.evaluate(async () => {
    window.say = (id) => {
      const text = Array.from({ length: 3000 }, () => Math.random().toString(36).slice(2)).join(" ");
      return memory.observe({ id, messages: [{ role: "assistant", text }] });
    };
    for (let stored = 0; stored < 200; stored++) {
      const refusal = await failure(say(`chat ${stored}`).then(() => ""));
      if (refusal) return { refusal, stored };
    }
  });
  expect(refusal).toMatch(/^storage_failed: the store has no room/);
  expect(await page.evaluate(() => state())).toEqual([["Standups are on Mondays"], ["full"]]);
  expect(await page.evaluate(async () => (await memory.export()).text())).toContain("Mondays");

  await session.send("Storage.overrideQuotaForOrigin", { origin });
  await page.evaluate(() => say("one more"));
  expect(await page.evaluate(() => state())).toEqual([["Standups are on Mondays"], []]);
  expect(await page.evaluate(() => memory.verify())).toMatchObject({ chats: stored + 1, rebuilt: [], damaged: [] });
});

test("commits are strictly durable, and one that is aborted or crashes leaves no trace", async ({
  context,
  address,
  consoleErrors,
}) => {
  await context.route("**/lib/worker.js", async (route) => {
    const response = await route.fetch();
    await route.fulfill({ response, body: readFileSync(fixture("commit-faults.cjs")) + (await response.text()) });
  });
  const page = await visit(context, address);
  await remembered(page);
  const observe = (id, text) =>
    page.evaluate(([id, text]) => failure(memory.observe({ id, messages: [{ role: "user", text }] })), [id, text]);
  expect(await observe("chat", "ABORT")).toBe("storage_failed: the store failed: the browser aborted the write");
  expect(consoleErrors).toEqual([]);
  expect(await observe("trap", "Hello")).toMatch(/^internal: /);
  await page.evaluate(() => memory.remember("Payroll closes on the 25th"));
  const sound = { chats: 0, messages: 0, memories: 2, rebuilt: [], damaged: [] };
  expect(await page.evaluate(() => memory.verify())).toEqual(sound);
  expect(consoleErrors.splice(0).filter((error) => !error.includes("unreachable"))).toEqual([]);
});

test("storage that is cleared while open is made anew, and the user is told", async ({ context, address }) => {
  const page = await visit(context, address);
  const [session, { origin }] = [await context.newCDPSession(page), new URL(address)];
  await remembered(page);
  const wipes = [
    () => session.send("Storage.clearDataForOrigin", { origin, storageTypes: "indexeddb" }),
    () => page.evaluate(() => answer(indexedDB.deleteDatabase("notes"))),
    () => page.evaluate(() => withRows((rows) => rows.clear())),
  ];
  for (const wipe of wipes) {
    await wipe();
    await page.evaluate(() => memory.remember("Payroll closes on the 25th"));
    await page.evaluate(() => memory.close().then(() => start()));
    expect(await page.evaluate(() => state())).toEqual([["Payroll closes on the 25th"], ["cleared"]]);
    await page.evaluate(() => memory.dismissNotices());
  }
});

test("a blocked open gives up with advice, and a newer database is refused untouched", async ({ context, address }) => {
  const [page, other] = [await visit(context, address), await visit(context, address)];
  await remembered(page);
  const before = await page.evaluate(() => withRows((rows) => rows.getAll()));
  await other.evaluate(async () => {
    window.stubborn = await answer(indexedDB.open("notes"));
    window.upgrade = answer(indexedDB.open("notes", 2));
  });
  expect(await other.evaluate(() => failure(start()))).toMatch(/^storage_failed: .*close the other tabs/);

  // The store that is open in the first tab does not stand in the way.
  await other.evaluate(async () => {
    stubborn.close();
    (await upgrade).close();
  });
  expect(await page.evaluate(() => failure(memory.remember("Hello")))).toMatch(/^storage_failed: .*newer Aforesaid/);
  expect(await other.evaluate(() => failure(start()))).toMatch(/^storage_failed: .*newer Aforesaid/);
  expect(await page.evaluate(() => withRows((rows) => rows.getAll()))).toEqual(before);
});

test("format 1 rows open whole, a damaged index is rebuilt, and a newer format is refused untouched", async ({
  context,
  address,
}, info) => {
  mkdirSync(info.outputDir, { recursive: true });
  copyFileSync(fixture("format-1/aforesaid.sqlite"), info.outputPath("frozen.sqlite"));
  const frozen = new Database(info.outputPath("frozen.sqlite"));
  const rows = frozen.prepare("SELECT key, value FROM rows").all().map(Object.values);
  frozen.close();
  const page = await visit(context, address);
  const put = (rows) =>
    page.evaluate(
      (rows) => withRows((store) => rows.map(([key, bytes]) => store.put(Uint8Array.from(bytes), key)).at(-1)),
      rows.map(([key, value]) => [key, [...Buffer.from(value)]]),
    );

  await put(rows);
  const [texts] = await page.evaluate(() => start().then(state));
  expect(texts).toHaveLength(10);
  expect(await page.evaluate(() => memory.verify())).toMatchObject({ memories: 15, damaged: [] });
  await page.evaluate(() => memory.dismissNotices().then(memory.close));

  await put([["index/memories/manifest", "damaged"]]);
  expect(await page.evaluate(() => start().then(state))).toEqual([texts, ["rebuilt"]]);
  await page.evaluate(() => memory.close());

  await put([["meta/", '{"format":99}']]);
  const before = await page.evaluate(() => withRows((rows) => rows.getAll()));
  expect(await page.evaluate(() => failure(start()))).toMatch(/^storage_failed: .*newer Aforesaid/);
  expect(await page.evaluate(() => withRows((rows) => rows.getAll()))).toEqual(before);
});

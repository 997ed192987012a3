// The two wasm modules with the real pack. Each load compares its kernel with the scalar reference.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { build } from "esbuild";
import { root } from "../../tools/lib/run.mjs";
import { expect, test } from "./support/fixtures.ts";

const cases = readFileSync(join(root, "tests/fixtures/embedding/granite-embedding-97m-multilingual-r2.jsonl"), "utf8")
  .trim()
  .split("\n")
  .map((line) => JSON.parse(line))
  .filter(({ vector }) => vector);
const texts = cases.map(({ text }) => text);

test.beforeEach(async ({ context }) => {
  const contents = `export * from "./js/runtime.ts"; export { default as exports } from "./js/wasm/aforesaid.js";`;
  const { outputFiles } = await build({
    stdin: { contents, resolveDir: root },
    bundle: true,
    format: "esm",
    write: false,
  });
  await context.route("**/lib/blank", (route) => route.fulfill({ contentType: "text/html", body: "<!doctype html>" }));
  await context.route("**/lib/runtime.js", (route) =>
    route.fulfill({ contentType: "text/javascript", body: outputFiles[0].text }),
  );
});

/** Leaves `runtime` and `load` in the page. Without a file, the runtime chooses its module. */
async function start(page, address, file?: string) {
  await page.goto(new URL("/lib/blank", address).href);
  await page.evaluate(async (file) => {
    window.runtime = await import("/lib/runtime.js");
    await runtime.instantiate(window, file && (await WebAssembly.compileStreaming(fetch(file))));
    window.load = (host = window) => runtime.loadModel(new URL("/model", location.href), host);
  }, file);
}

test("each module uses its own kernel, and both give the same vectors, close to the reference's", async ({
  page,
  address,
}) => {
  const embedWith = async (file?: string) => {
    await start(page, address, file);
    return page.evaluate(async (texts) => {
      const model = await load();
      return { kernel: model.kernel, vectors: texts.map((text) => [...model.embed([text], 512)]) };
    }, texts);
  };
  const chosen = await embedWith();
  const plain = await embedWith("aforesaid.wasm");

  expect([chosen.kernel, plain.kernel]).toEqual([expect.stringMatching(/^relaxed/), "portable"]);
  expect(plain.vectors).toEqual(chosen.vectors);
  for (const [index, { text, vector }] of cases.entries()) {
    const cosine = vector.reduce((sum, value, at) => sum + value * chosen.vectors[index][at], 0);
    expect(cosine, text).toBeGreaterThan(0.99);
  }
});

test("the heap holds the pack once, and does not grow with use", async ({ page, address }) => {
  await start(page, address);
  const { pack, warm, later } = await page.evaluate(async (texts) => {
    const model = await load();
    const { memory } = await runtime.exports();
    const heapAfter = (rounds) => {
      for (let round = 0; round < rounds; round++) for (const text of texts) model.embed([text], 96);
      return memory.buffer.byteLength;
    };
    const { weights } = await (await fetch("/model/pack.json")).json();
    return { pack: weights.bytes, warm: heapAfter(3), later: heapAfter(20) };
  }, texts);
  expect(warm).toBeLessThan(pack * 1.2);
  expect(later).toBe(warm);
});

test("a pack that is missing, cut short or cut off is refused with the cause", async ({ page, address }) => {
  await start(page, address);
  const errors = await page.evaluate(async () => {
    const failure = (file, respond) =>
      load({ fetch: (url) => (url.pathname.endsWith(file) ? respond() : fetch(url)) }).then(
        () => "loaded",
        ({ code, message }) => `${code}: ${message}`,
      );
    const broken = new ReadableStream({ pull: (stream) => stream.error(new Error("connection lost")) });
    return [
      await failure("pack.json", async () => new Response(null, { status: 404 })),
      await failure("model.onnx", () => Promise.reject(new Error("offline"))),
      await failure("weights.bin", async () => new Response(new Uint8Array(1000))),
      await failure("weights.bin", async () => new Response(broken)),
    ];
  });
  expect(errors).toEqual([
    expect.stringMatching(/^model_unavailable: .*pack\.json: status 404$/),
    expect.stringMatching(/^model_unavailable: .*model\.onnx: offline$/),
    expect.stringMatching(/^model_unavailable: .*weights\.bin is truncated: it has 1000 of/),
    expect.stringMatching(/^model_unavailable: .*weights\.bin: connection lost$/),
  ]);
});

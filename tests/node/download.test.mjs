import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { once } from "node:events";
import { mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { download } from "../../tools/lib/download.mjs";
import { hubFiles } from "../../tools/lib/hub.mjs";

test("a download that is refused, cut off or altered leaves nothing in the cache", async (t) => {
  const server = createServer(({ url }, response) => {
    if (url === "/missing") response.writeHead(404).end();
    else if (url === "/cut") response.writeHead(200, { "content-length": 99 }).write("wei", () => response.destroy());
    else response.end(url === "/altered" ? "wights" : "weights");
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const folder = mkdtempSync(join(tmpdir(), "aforesaid-"));
  t.after(() => {
    server.close().closeAllConnections();
    rmSync(folder, { recursive: true });
  });
  const hash = createHash("sha256").update("weights").digest("hex");
  const get = (path, sha256) =>
    download(`http://127.0.0.1:${server.address().port}${path}`, join(folder, "file"), sha256);

  await assert.rejects(get("/missing"), /cannot download .*status 404/);
  await assert.rejects(get("/cut"), /cannot download/);
  await assert.rejects(get("/altered", hash), /has the SHA-256/);
  assert.deepEqual(readdirSync(folder), []);

  await get("/whole", hash);
  await get("/missing", hash);
  assert.equal(readFileSync(join(folder, "file"), "utf8"), "weights");
});

test("HF_ENDPOINT names a mirror, whose files are checked like any others", async (t) => {
  const server = createServer(({ url }, response) => response.end(url));
  await once(server.listen(0, "127.0.0.1"), "listening");
  const cache = mkdtempSync(join(tmpdir(), "aforesaid-"));
  t.after(() => {
    server.close().closeAllConnections();
    rmSync(cache, { recursive: true });
  });
  process.env.AFORESAID_CACHE = cache;
  process.env.HF_ENDPOINT = `http://127.0.0.1:${server.address().port}/mirror/`;

  const folder = await hubFiles("owner/model", "main", ["config.json"]);
  assert.equal(readFileSync(join(folder, "config.json"), "utf8"), "/mirror/owner/model/resolve/main/config.json");
  await assert.rejects(hubFiles("owner/model", "main", ["weights"], { weights: "0".repeat(64) }), /has the SHA-256/);
});

// `npm start`: builds everything, and serves the page to this machine only.

import { once } from "node:events";
import { createServer } from "node:http";
import { join } from "node:path";
import { build } from "./build.mjs";
import { root, whenMain } from "./lib/run.mjs";

/** The browser files the page's memories under its address, so the port is never picked at random. */
const PORT = Number(process.env.PORT || 4173);

async function start() {
  await build();
  const { default: serveFolder } = await import("sirv");
  const server = createServer(serveFolder(join(root, "dist/www"), { dev: true, etag: true }));
  await once(server.listen(PORT, "127.0.0.1"), "listening").catch((error) => {
    throw error.code === "EADDRINUSE" ? new Error(`port ${PORT} is in use: free it, or set PORT to another`) : error;
  });
  console.log(`
The page is at http://127.0.0.1:${PORT}/ until you press Ctrl+C.

To load the extension in Chrome or Edge:
  1. Open chrome://extensions and turn on Developer mode.
  2. Choose "Load unpacked" and pick ${join(root, "dist", "chrome")}
  3. Open or reload https://claude.ai. The toolbar button shows your memories.`);
}

await whenMain(import.meta.url, start);

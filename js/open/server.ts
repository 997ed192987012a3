// Serves the library on loopback. Its files are public, and the store answers only those who have the key.

import { randomBytes, timingSafeEqual } from "node:crypto";
import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { urlOf } from "../node/address.ts";
import { host } from "../node/host.ts";
import { HERE } from "../node/threads.ts";
import { packIn } from "../pack.ts";
import type { Aforesaid } from "../public.ts";
import { answer } from "./calls.ts";

const HEADERS = {
  "cache-control": "no-store",
  "content-security-policy": "default-src 'self'; frame-ancestors 'none'",
  "cross-origin-resource-policy": "same-origin",
  "referrer-policy": "no-referrer",
  "x-content-type-options": "nosniff",
};

export async function serveLibrary(memory: Aforesaid, model: string | URL = new URL("../model/", HERE)) {
  const own = (name: string) => new URL(`../open/${name}`, HERE);
  const files = new Map<string | undefined, [URL, string]>([
    ["/", [own("index.html"), "text/html"]],
    ["/main.js", [own("main.js"), "text/javascript"]],
    ["/main.css", [own("main.css"), "text/css"]],
    ["/icon.svg", [own("icon.svg"), "image/svg+xml"]],
    ["/model/pack.json", [new URL(packIn(urlOf(model)).manifest), "application/json"]],
  ]);
  // Not a cookie, which a browser would also send to other users' servers on this computer.
  const key = randomBytes(32).toString("hex");
  const expected = Buffer.from(`Bearer ${key}`);

  async function respond(request: IncomingMessage, response: ServerResponse): Promise<unknown> {
    response.setHeaders(new Map(Object.entries(HEADERS)));
    // A site may point its own name at this computer.
    if (request.headers.host !== authority) return response.writeHead(403).end();
    if (request.method === "POST") {
      const given = Buffer.from(request.headers.authorization ?? "");
      const hasKey = given.length === expected.length && timingSafeEqual(given, expected);
      return hasKey ? answer(memory, request, response) : response.writeHead(401).end();
    }
    const [file, type] = files.get(request.url) ?? [];
    if (!file) return response.writeHead(404).end();
    const contents = await (await host.fetch(file)).text();
    return response.writeHead(200, { "content-type": `${type}; charset=utf-8` }).end(contents);
  }

  const server = createServer((request, response) => respond(request, response).catch(() => response.destroy()));
  // Any port: on a known one, somebody else could have left a service worker to catch the key.
  await once(server.listen(0, "127.0.0.1"), "listening");
  const authority = `127.0.0.1:${(server.address() as AddressInfo).port}`;
  return { address: `http://${authority}/#key=${key}`, close: () => server.close().closeAllConnections() };
}

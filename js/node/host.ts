import { open } from "node:fs/promises";
import type { Host } from "../runtime.ts";

/** Node's own `fetch` reads no files. */
export const host: Host = {
  async fetch(url) {
    if (url.protocol !== "file:") return fetch(url);
    const file = await open(url);
    const contents = new ReadableStream({
      type: "bytes",
      autoAllocateChunkSize: 1024 * 1024,
      async pull(controller) {
        const request = controller.byobRequest;
        const { bytesRead } = await file.read(request?.view as Uint8Array);
        if (bytesRead === 0) await file.close().then(() => controller.close());
        request?.respond(bytesRead);
      },
      cancel: () => file.close(),
    });
    return new Response(contents, {
      headers: url.pathname.endsWith(".wasm") ? { "content-type": "application/wasm" } : {},
    });
  },
};

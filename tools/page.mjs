// Bundles the offline page into dist/www.

import { bundle, startFolder } from "./lib/app.mjs";
import { whenMain } from "./lib/run.mjs";

export async function buildPage() {
  await bundle(await startFolder("dist/www", "www/static"), "esm", { main: "www/main.ts" });
}

await whenMain(import.meta.url, buildPage);

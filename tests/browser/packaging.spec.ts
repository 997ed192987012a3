import { execFileSync } from "node:child_process";
import { mkdirSync, openAsBlob, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { BlobReader, Uint8ArrayWriter, ZipReader } from "@zip.js/zip.js";
import { root } from "../../tools/lib/run.mjs";
import { readJson } from "../../tools/setup.mjs";
import { NOTE, QUESTION } from "./support/examples.ts";
import { expect, test } from "./support/fixtures.ts";

const COMMON = ["contextMenus", "storage", "unlimitedStorage"];

test("the extension is granted claude.ai and little else, and lets no site in", async ({ extension }) => {
  const granted = await (await extension.serviceWorker()).evaluate(() => chrome.permissions.getAll());
  expect(granted.origins).toEqual(["https://claude.ai/*"]);
  expect(granted.permissions.sort()).toEqual([...COMMON, "offscreen", "scripting", "sidePanel"].sort());
  expect(readJson("dist/firefox/manifest.json").permissions).toEqual(COMMON);
  for (const browser of ["chrome", "firefox"]) {
    expect(readJson(`dist/${browser}/manifest.json`)).not.toHaveProperty("web_accessible_resources");
    expect(readJson(`dist/${browser}/manifest.json`)).not.toHaveProperty("externally_connectable");
  }
});

test("the browser's own words are there in every language, within a store's limits", () => {
  const english = readJson("dist/chrome/_locales/en/messages.json");
  for (const locale of ["en", "zh_CN", "zh_TW"]) {
    const messages = readJson(`dist/chrome/_locales/${locale}/messages.json`);
    expect(Object.keys(messages)).toEqual(Object.keys(english));
    expect(messages.name.message.length).toBeLessThanOrEqual(45);
    expect(messages.description.message.length).toBeLessThanOrEqual(132);
  }
});

test("the released zip, unpacked anywhere, finds the same memories; the store's has no key", async ({
  extension,
}, info) => {
  const out = info.outputPath();
  execFileSync(process.execPath, [join(root, "tools/release.mjs"), out], { stdio: "pipe" });
  const zipOf = (name: string) => `aforesaid-${readJson("package.json").version}-${name}.zip`;
  expect(readdirSync(out).sort()).toEqual(
    [
      ...["chrome-store", "chrome", "claude-code", "firefox", "page"].map(zipOf),
      zipOf("claude-desktop").replace(/zip$/, "mcpb"),
    ].sort(),
  );
  const unpack = async (name: string, only?: string) => {
    const zip = new ZipReader(new BlobReader(await openAsBlob(join(out, zipOf(name)))), { useWebWorkers: false });
    for (const entry of await zip.getEntries()) {
      if (only && entry.filename !== only) continue;
      mkdirSync(dirname(join(out, name, entry.filename)), { recursive: true });
      writeFileSync(join(out, name, entry.filename), await entry.getData(new Uint8ArrayWriter()));
    }
    return JSON.parse(readFileSync(join(out, name, "manifest.json"), "utf8"));
  };
  const { key, ...forStores } = await unpack("chrome");
  expect(await unpack("chrome-store", "manifest.json")).toEqual(forStores);
  expect((await unpack("firefox", "manifest.json")).browser_specific_settings.gecko.id).toBe(
    "{6f1d3c0a-8b52-4e7d-9a44-af04e5a1d0c7}",
  );

  await extension.openChatKnowing(NOTE);
  await extension.restart(join(out, "chrome"));
  await (await extension.openChat()).writeUntilOffered(QUESTION, NOTE);
  rmSync(out, { recursive: true });
});

// `aforesaid connect`, always under a home of the test's own.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { test } from "node:test";
import { createBirpc } from "birpc";
import { CLI, newPath, run } from "./support.mjs";

const skip = process.platform !== "linux" && "these homes are laid out for Linux";
const readJson = (path) => JSON.parse(readFileSync(path, "utf8"));
const manifest = (name) => readJson(new URL(`../../extension/manifest/${name}.json`, import.meta.url));

/** A home with these folders in it. With `platform`, the command line is told that it runs there. */
function newHome(folders, platform = "linux") {
  const home = newPath();
  const store = join(home, "it's 我的 store");
  for (const folder of ["bin", ...folders]) mkdirSync(join(home, folder), { recursive: true });
  writeFileSync(join(home, "bin/reg"), `#!/bin/sh\nprintf '%s\\n' "$*" >> "$HOME/registry"\n`, { mode: 0o755 });
  const env = { HOME: home, PATH: join(home, "bin") + delimiter + process.env.PATH };
  const pretend = `data:text/javascript,Object.defineProperty(process, "platform", { value: "${platform}" })`;
  const connect = (...args) =>
    run(process.execPath, ["--import", pretend, CLI, "--store", store, "connect", ...args], { env });
  const manifests = () =>
    readdirSync(home, { recursive: true })
      .filter((path) => /(aforesaid|host-\w+)\.json$/.test(path))
      .sort();
  return { home, store, connect, manifests };
}

test("it registers with the browsers that are there, for our extension alone, and can be removed", {
  skip,
}, async () => {
  assert.match((await newHome([]).connect()).err, /no browser was found/);
  const { home, store, connect, manifests } = newHome([".config/microsoft-edge", ".mozilla"]);
  assert.equal((await connect()).status, 0);
  assert.deepEqual(manifests(), [
    ".config/microsoft-edge/NativeMessagingHosts/aforesaid.json",
    ".mozilla/native-messaging-hosts/aforesaid.json",
  ]);
  const firefox = readJson(join(home, manifests()[1]));
  assert.deepEqual(firefox.allowed_extensions, [manifest("firefox").browser_specific_settings.gecko.id]);

  assert.match((await connect("--remove")).out, /edge.*\n.*firefox/);
  assert.deepEqual([manifests(), existsSync(firefox.path), existsSync(join(store, "extension"))], [[], false, false]);
});

test("on macOS it writes to Application Support, and on Windows to the user's registry", { skip }, async () => {
  const mac = newHome(["Library/Application Support/Google/Chrome", "Library/Application Support/Firefox"], "darwin");
  await mac.connect();
  assert.deepEqual(mac.manifests(), [
    "Library/Application Support/Google/Chrome/NativeMessagingHosts/aforesaid.json",
    "Library/Application Support/Mozilla/NativeMessagingHosts/aforesaid.json",
  ]);

  const { home, store, connect } = newHome([], "win32");
  await connect("--browser", "edge");
  assert.equal(readJson(join(store, "host-edge.json")).path, join(store, "host.cmd"));
  assert.match(
    readFileSync(join(store, "host.cmd"), "utf8"),
    /^@echo off\r\n.*\r\n".*" "--store" ".*我的 store" "host"\r\n$/,
  );
  await connect("--remove");
  const key = "HKCU\\Software\\Microsoft\\Edge\\NativeMessagingHosts\\aforesaid";
  assert.equal(
    readFileSync(join(home, "registry"), "utf8"),
    `add ${key} /ve /t REG_SZ /d ${join(store, "host-edge.json")} /f\ndelete ${key} /f\n`,
  );
});

test("the host sends no message of 1 MB, serves only its own files, and ends with its browser", { skip }, async () => {
  const { home, store, connect, manifests } = newHome([".config/chromium"]);
  await connect();
  const host = spawn(readJson(join(home, manifests()[0])).path, ["chrome-extension://ours/"], { env: { HOME: home } });
  let [rest, longest] = [Buffer.alloc(0), 0];
  const post = (message) => {
    const json = Buffer.from(JSON.stringify(message));
    host.stdin.write(Buffer.concat([Buffer.from(Uint32Array.of(json.length).buffer), json]));
  };
  const on = (receive) =>
    host.stdout.on("data", (chunk) => {
      rest = Buffer.concat([rest, chunk]);
      while (rest.length >= 4 && rest.length >= 4 + rest.readUInt32LE()) {
        const end = 4 + rest.readUInt32LE();
        longest = Math.max(longest, end);
        receive(JSON.parse(rest.subarray(4, end)));
        rest = rest.subarray(end);
      }
    });
  const service = createBirpc({ changed() {} }, { post, on });

  writeFileSync(join(store, "extension/aforesaid-large"), Buffer.alloc(3 << 20));
  assert.equal((await service.list())["aforesaid-large"], 3 << 20);
  assert.ok((await service.read("aforesaid-large", 0)).length > 0 && longest < 1_000_000);
  for (const name of ["../aforesaid.sqlite", "aforesaid-/../../aforesaid.sqlite"]) {
    await assert.rejects(service.read(name, 0), { message: /is not a sync file/ });
    await assert.rejects(service.remove(name), { message: /is not a sync file/ });
  }
  host.stdin.end();
  assert.deepEqual(await once(host, "exit"), [0, null]);
});

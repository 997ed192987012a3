// Two real Syncthing instances carry the folder, over loopback alone.

import assert from "node:assert/strict";
import { execFileSync, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { test } from "node:test";
import { newPath } from "./support.mjs";
import { decrypted, device, filesIn, PASSPHRASE as passphrase, texts, until } from "./sync-support.mjs";

/** All that would make Syncthing call anybody but its peer. */
const OFF = {
  globalAnnounceEnabled: false,
  localAnnounceEnabled: false,
  relaysEnabled: false,
  natEnabled: false,
  stunKeepaliveStartS: 0,
  urAccepted: -1,
  crashReportingEnabled: false,
  autoUpgradeIntervalH: 0,
  startBrowser: false,
};
const OFF_AS_XML = Object.entries(OFF).map(([name, value]) => `<${name}>${value}</${name}>`);

async function newInstance() {
  const [home, folder] = [newPath(), newPath()];
  mkdirSync(folder);
  execFileSync("syncthing", ["generate", `--home=${home}`, "--no-default-folder", "--skip-port-probing"], {
    stdio: "ignore",
  });
  const generated = readFileSync(join(home, "config.xml"), "utf8");
  const probe = createServer().listen(0, "127.0.0.1");
  await once(probe, "listening");
  const address = `tcp://127.0.0.1:${probe.address().port}`;
  await once(probe.close(), "close");
  const [[, version], [, id]] = [/<configuration version="(\d+)"/, /<device id="([A-Z0-9-]+)"/].map((it) =>
    it.exec(generated),
  );
  return { home, folder, address, version, id };
}

/** Its whole configuration is written before it first starts. Gives a function that stops it. */
function start({ home, folder, address, version }, all) {
  const configuration = `<configuration version="${version}">
    <folder id="memories" path="${folder}" rescanIntervalS="1" fsWatcherEnabled="false">
      ${all.map(({ id }) => `<device id="${id}"/>`).join("")}
    </folder>
    ${all.map((peer) => `<device id="${peer.id}"><address>${peer.address}</address></device>`).join("")}
    <gui enabled="false"><address>127.0.0.1:0</address></gui>
    <options>
      <listenAddress>${address}</listenAddress><reconnectionIntervalS>5</reconnectionIntervalS>${OFF_AS_XML.join("")}
    </options>
  </configuration>`;
  writeFileSync(join(home, "config.xml"), configuration);
  const flags = [`--home=${home}`, "--no-browser", "--no-restart", "--no-upgrade", "--no-default-folder"];
  const syncthing = spawn("syncthing", ["serve", ...flags], { stdio: "ignore", env: { ...process.env, HOME: home } });
  const exited = once(syncthing, "exit");
  return async () => {
    syncthing.kill();
    await exited;
    for (const option of OFF_AS_XML) assert.ok(readFileSync(join(home, "config.xml"), "utf8").includes(option), option);
  };
}

const skip = !process.env.CI && spawnSync("syncthing", ["--version"]).status !== 0 && "syncthing is not on the PATH";

test("memories and forgetting travel between two Syncthing instances", { skip, timeout: 240_000 }, async (t) => {
  const instances = [await newInstance(), await newInstance()];
  const [laptop, desktop] = [await device(t), await device(t)];
  await laptop.remember("My rent is 900 euros a month");
  const secret = await laptop.remember("The gate code word is marzipan");
  await desktop.remember("我对芒果过敏");
  await laptop.startSync({ folder: instances[0].folder, passphrase });
  await desktop.startSync({ folder: instances[1].folder, passphrase });

  const agreeOn = (expected) =>
    until(async () => {
      const reports = [await laptop.sync(), await desktop.sync()];
      const [one, other] = instances.map(({ folder }) => filesIn(folder).join());
      const isQuiet = one === other && reports.every(({ read, written, removed }) => read + written + removed === 0);
      return (
        t.signal.aborted || (isQuiet && `${await texts(laptop)}|${await texts(desktop)}` === `${expected}|${expected}`)
      );
    });
  const stops = instances.map((instance) => start(instance, instances));
  t.after(() => Promise.all(stops.map((stop) => stop())));
  await agreeOn(["My rent is 900 euros a month", "The gate code word is marzipan", "我对芒果过敏"]);
  assert.match(await decrypted(instances[1].folder), /marzipan/);

  // During an outage, one forgets what the other changes.
  await stops[0]();
  await desktop.forget({ memory: secret.id });
  await laptop.edit(secret.id, { pinned: true });
  await laptop.remember("My rent is now 950 euros a month");
  await Promise.all([laptop.sync(), desktop.sync()]);
  stops[0] = start(instances[0], instances);
  await agreeOn(["My rent is now 950 euros a month", "我对芒果过敏"]);
  for (const { folder } of instances) assert.doesNotMatch(await decrypted(folder), /marzipan/);
});

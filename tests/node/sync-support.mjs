import { pbkdf2Sync } from "node:crypto";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { Decrypter } from "age-encryption";
import { newPath, opened } from "./support.mjs";

export const PASSPHRASE = "correct horse 电池 staple";

export const device = (t, store = newPath()) => opened(t, { store });

export const texts = async (memory) => (await memory.list()).map(({ text }) => text).sort();

export async function until(isSo) {
  while (!(await isSo())) await sleep(200);
}

export const filesIn = (folder) => readdirSync(folder).filter((name) => name.startsWith("aforesaid-"));

const identities = new Map();

/** All that a folder's files decrypt to, by the recipe in docs/internals/sync.md. */
export async function decrypted(folder) {
  const [keys, changes] = [new Decrypter(), new Decrypter()];
  keys.addPassphrase(pbkdf2Sync(PASSPHRASE, "aforesaid sync", 600_000, 32, "sha256").toString("hex"));
  const read = (decrypter, name) => decrypter.decrypt(readFileSync(join(folder, name)), "text");
  const isKey = (name) => name.startsWith("aforesaid-key-");
  for (const name of filesIn(folder).filter(isKey)) {
    if (!identities.has(name)) identities.set(name, (await read(keys, name)).trim());
    changes.addIdentity(identities.get(name));
  }
  const names = filesIn(folder).filter((name) => !isKey(name));
  return (await Promise.all(names.map((name) => read(changes, name)))).join("");
}

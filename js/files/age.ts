// The age format (https://age-encryption.org/v1). Load this module with `import()`: few calls need it.

import { armor, Decrypter, Encrypter, generateX25519Identity, identityToRecipient } from "age-encryption";
import { AforesaidError } from "../errors.ts";

/** A passphrase costs a second of synchronous scrypt a file, so keep it off a page's thread. An identity costs nothing. */
export type Key = { passphrase: string } | { identity: string };

const NO_MATCH = "no identity matched";
const ARMOUR = "-----BEGIN";

/** A random `AGE-SECRET-KEY-1…`. */
export const newIdentity = (): Promise<string> => generateX25519Identity();

export async function encrypt(plain: Blob, key: Key): Promise<Blob> {
  const encrypter = new Encrypter();
  if ("passphrase" in key) encrypter.setPassphrase(key.passphrase.normalize("NFC"));
  else encrypter.addRecipient(await identityToRecipient(key.identity));
  return collect(await encrypter.encrypt(plain.stream()));
}

/** Resolves only once the whole file has proved authentic. Rejects with `wrong_passphrase` or `invalid_file`. */
export async function decrypt(file: Blob, key: Key): Promise<Blob> {
  const decrypter = new Decrypter();
  if ("passphrase" in key) for (const form of formsOf(key.passphrase)) decrypter.addPassphrase(form);
  else decrypter.addIdentity(key.identity);
  try {
    const isArmoured = (await file.slice(0, ARMOUR.length).text()) === ARMOUR;
    const binary = isArmoured ? new Blob([armor.decode(await file.text()).slice()]) : file;
    return await collect(await decrypter.decrypt(binary.stream()));
  } catch (error) {
    const { message } = AforesaidError.from(error);
    if (message.startsWith(NO_MATCH)) throw new AforesaidError("wrong_passphrase", "the passphrase does not open it");
    throw new AforesaidError(
      "invalid_file",
      `the encrypted file is truncated or damaged (${message})`,
      "fileUnreadable",
    );
  }
}

/** "é" is one character or two, depending on the keyboard, and other programs take it as typed. */
const formsOf = (typed: string) => new Set([typed.normalize("NFC"), typed.normalize("NFD"), typed]);

/** `Response.blob()` would do, but it hides why a stream failed. */
async function collect(stream: ReadableStream<Uint8Array>): Promise<Blob> {
  const pieces: Blob[] = [];
  await stream.pipeTo(new WritableStream({ write: (piece) => void pieces.push(new Blob([piece.slice()])) }));
  return new Blob(pieces);
}

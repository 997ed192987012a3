// The half of syncing that runs beside the engine. The engine decides; this encrypts, so that no key leaves the thread.

import { now } from "../clock.ts";
import type { Context } from "../context.ts";
import { AforesaidError } from "../errors.ts";
import type { Key } from "../files/age.ts";
import { toJson } from "../json.ts";
import type { LinkName, Reply, RoundOptions, RoundReport, Step } from "../wasm/aforesaid.js";
import type { Bytes, Listing } from "./folder.ts";

const SECRET = {
  name: "PBKDF2",
  hash: "SHA-256",
  salt: new TextEncoder().encode("aforesaid sync"),
  iterations: 600_000,
};

/** What the caller's thread does in the folder. A read is answered with the bytes, or with nothing if it fails. */
export type Operation =
  | { do: "read" | "remove"; name: string }
  | { do: "write"; name: string; bytes: Bytes }
  | { do: "finish"; report: RoundReport };

export interface Start {
  place: string;
  passphrase?: string;
}

type Operations<Result> = AsyncGenerator<Operation, Result, Bytes | undefined>;

export function syncOwner(context: Context) {
  const { engine, queue } = context;
  let operations: Operations<Operation> | undefined;
  let unlock = () => {};
  context.closing.addEventListener("abort", () => unlock());

  async function* round(options: RoundOptions): Operations<Operation> {
    const round = await queue.background(() => engine.beginRound(toJson(options), now()));
    try {
      for (let reply: Reply = "done"; ; ) {
        const step: Step = await queue.background(() => {
          if (context.closing.aborted) throw new AforesaidError("closed", "this store has been closed");
          return engine.stepRound(round, toJson(reply), now());
        });
        if (step.do === "finish") return step;
        reply = yield* carryOut(step);
      }
    } finally {
      round.free();
    }
  }

  return {
    linkStatus: (link: LinkName) => queue.urgent(() => engine.linkStatus(toJson(link))),
    stopLink: (link: LinkName) => queue.urgent(() => engine.stopLink(toJson(link), now())),

    /** Resolves when no other tab or process is syncing this link, and keeps them out until `endRound`. */
    awaitRound: (link: LinkName) =>
      new Promise<void>((locked, failed) => {
        const hold = () =>
          new Promise<void>((release) => {
            unlock = release;
            locked();
          });
        context.alone(`sync-${link}`, hold).catch(failed);
      }),

    async beginRound(link: LinkName, listing: Listing, start?: Start): Promise<void> {
      const setup = start && { place: start.place, secret: start.passphrase && (await secretOf(start.passphrase)) };
      operations = round({ link, setup, listing, nonce: [...crypto.getRandomValues(new Uint8Array(12))] });
    },

    async nextOperation(answer?: Bytes): Promise<Operation> {
      if (!operations) throw new AforesaidError("internal", "the engine was restarted while it synced");
      return (await operations.next(answer)).value;
    },

    async endRound(): Promise<void> {
      await operations?.return({ do: "finish", report: { read: 0, written: 0, removed: 0 } });
      operations = undefined;
      unlock();
      context.wake();
    },
  };
}

async function* carryOut(step: Exclude<Step, { do: "finish" }>): Operations<Reply> {
  switch (step.do) {
    case "unlock": {
      const text = yield* read(step.name, { passphrase: step.secret });
      return typeof text === "string" ? text : { identity: text.contents.trim() };
    }
    case "makeKey": {
      const identity = await (await import("../files/age.ts")).newIdentity();
      yield* write(step.name, `${identity}\n`, { passphrase: step.secret });
      return { identity };
    }
    case "read":
      return yield* read(step.name, step.identity ? { identity: step.identity } : undefined);
    case "write":
      return yield* write(step.name, step.text, step.identity ? { identity: step.identity } : undefined);
    case "remove":
      yield step;
      return "done";
    case "pause":
      return "done";
    case "wrongPassphrase":
      throw new AforesaidError("wrong_passphrase", "this folder was set up with another passphrase");
    case "emptied":
      throw new AforesaidError(
        "sync_failed",
        "the sync folder no longer holds its key file: connect its drive or, if it was emptied, turn sync on again",
      );
  }
}

async function* read(name: string, key?: Key): Operations<{ contents: string } | Extract<Reply, string>> {
  const bytes = yield { do: "read", name };
  if (!bytes) return "unavailable";
  if (!key) return { contents: new TextDecoder().decode(bytes) };
  const { decrypt } = await import("../files/age.ts");
  try {
    return { contents: await (await decrypt(new Blob([bytes]), key)).text() };
  } catch (error) {
    return "passphrase" in key && AforesaidError.from(error).code === "wrong_passphrase" ? "refused" : "broken";
  }
}

async function* write(name: string, text: string, key?: Key): Operations<Reply> {
  const plain = new Blob([text]);
  const file = key ? await (await import("../files/age.ts")).encrypt(plain, key) : plain;
  yield { do: "write", name, bytes: new Uint8Array(await file.arrayBuffer()) };
  return { written: file.size };
}

/** A key that another device makes may arrive months later. This opens it, and the passphrase need not be kept. */
async function secretOf(passphrase: string): Promise<string> {
  const typed = new TextEncoder().encode(passphrase.normalize("NFKC"));
  const key = await crypto.subtle.importKey("raw", typed, SECRET.name, false, ["deriveBits"]);
  const secret = new Uint8Array(await crypto.subtle.deriveBits(SECRET, key, 256));
  return Array.from(secret, (byte) => byte.toString(16).padStart(2, "0")).join("");
}

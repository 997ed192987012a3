import { AforesaidError } from "../errors.ts";
import type { Owner } from "../owner.ts";
import type { LinkName, RoundReport } from "../wasm/aforesaid.js";
import type { Bytes, Folder } from "./folder.ts";
import type { Start } from "./owner.ts";

/** Does in the folder what the owner asks, until the two are in step. An owner has one round at a time. */
export async function runRound(owner: Owner, link: LinkName, folder: Folder, start?: Start): Promise<RoundReport> {
  await owner.awaitRound(link);
  try {
    await owner.beginRound(link, await folder.list().catch(failed("read")), start);
    for (let answer: Bytes | undefined; ; ) {
      const operation = await owner.nextOperation(answer);
      if (operation.do === "finish") return operation.report;
      answer = operation.do === "read" ? await folder.read(operation.name).catch(() => undefined) : undefined;
      if (operation.do === "remove") await folder.remove(operation.name).catch(failed("changed"));
      if (operation.do === "write") await write(folder, operation.name, operation.bytes).catch(failed("written to"));
    }
  } finally {
    await owner.endRound();
  }
}

async function write(folder: Folder, name: string, bytes: Bytes): Promise<void> {
  try {
    await folder.write(name, bytes);
  } catch (error) {
    // A full disk leaves half a file.
    await folder.remove(name).catch(() => {});
    throw error;
  }
}

const failed = (how: string) => (error: Error) => {
  throw new AforesaidError("sync_failed", `the sync folder cannot be ${how}: ${error.message}`);
};

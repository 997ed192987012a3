// The program that a browser starts for the extension. Both stores sync with one folder, which this serves to the
// extension, and it ends when the browser lets go of it.

import { watch } from "node:fs";
import { mkdir } from "node:fs/promises";
import { createBirpc } from "birpc";
import type { Aforesaid } from "../../api.ts";
import { type Folder, folderAt, isOurs } from "../folder.ts";
import { repeat } from "../schedule.ts";
import { type HostEvents, type HostService, PIECE_BYTES } from "./protocol.ts";

const LENGTH_BYTES = 4;
/** Writing one file raises several events. */
const PACE = { soon: 200, often: 10 * 60_000 };

export async function serveHost(memory: Aforesaid, path: string): Promise<void> {
  // Browsers put a host's standard error in their own log.
  const complain = (error: Error) => console.error(`aforesaid: ${error.message}`);
  await mkdir(path, { recursive: true, mode: 0o700 });
  const extension = createBirpc<HostEvents, HostService>(serviceFor(folderAt(path)), {
    post: send,
    on: receive,
    serialize: (packet) => (packet.e ? { ...packet, e: { message: String(packet.e.message) } } : packet),
  });
  await memory.connect(path).catch(complain);
  const stop = memory.keepSynced(complain);
  const news = repeat(
    () =>
      extension.changed
        .asEvent()
        .then(() => memory.connect(path))
        .catch(complain),
    PACE,
  );
  const watcher = watch(path, news.hurry).on("error", complain);

  await new Promise((ended) => (process.stdin.readableEnded ? ended(true) : process.stdin.once("end", ended)));
  watcher.close();
  news.stop();
  stop();
  await memory.close();
}

function serviceFor(folder: Folder): HostService {
  const arriving = new Map<string, Buffer[]>();
  let reading: { name: string; bytes: Uint8Array } | undefined;
  const checked = (name: string) => {
    if (!isOurs(name) || /[/\\]/.test(name)) throw new Error(`${JSON.stringify(name)} is not a sync file`);
    return name;
  };
  return {
    list: () => folder.list(),
    async read(name, offset) {
      if (offset === 0 || reading?.name !== name) reading = { name, bytes: await folder.read(checked(name)) };
      return Buffer.from(reading.bytes.subarray(offset, offset + PIECE_BYTES)).toString("base64");
    },
    async write(name, piece, isLast) {
      const pieces = [...(arriving.get(checked(name)) ?? []), Buffer.from(piece, "base64")];
      arriving.set(name, pieces);
      if (!isLast) return;
      arriving.delete(name);
      await folder.write(name, Buffer.concat(pieces));
    },
    remove: async (name) => folder.remove(checked(name)),
  };
}

/** Each message is JSON, after its length. */
function send(message: unknown): void {
  const json = Buffer.from(JSON.stringify(message));
  process.stdout.write(Buffer.concat([new Uint8Array(Uint32Array.of(json.length).buffer), json]));
}

function receive(handle: (message: unknown) => void): void {
  let rest = Buffer.alloc(0);
  process.stdin.on("data", (chunk: Buffer) => {
    rest = Buffer.concat([rest, chunk]);
    while (rest.length >= LENGTH_BYTES && rest.length >= LENGTH_BYTES + rest.readUInt32LE()) {
      const end = LENGTH_BYTES + rest.readUInt32LE();
      handle(JSON.parse(rest.toString("utf8", LENGTH_BYTES, end)));
      rest = rest.subarray(end);
    }
  });
}

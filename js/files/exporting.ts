// The owner's half of an export.

import { now } from "../clock.ts";
import type { Context } from "../context.ts";
import { Export, type ExportFormat } from "../wasm/aforesaid.js";

const MOST_RESTARTS = 4;
const MEDIA_TYPES: Record<ExportFormat, string> = {
  jsonl: "application/jsonl",
  markdown: "text/markdown",
  notes: "text/plain",
};

/**
 * Other calls go between the pieces. If one of them writes, the export starts again, so that it is of one moment.
 * Its last try lets nothing in.
 */
export async function exportFile({ engine, queue, background, closing }: Context, options: string): Promise<Blob> {
  let [file, pieces, restarts] = [new Export(options), [] as Blob[], 0];

  /** Returns whether there is more. */
  async function writePiece(): Promise<boolean> {
    const lines: string[] = [];
    const more = await engine.exportPiece(file, now(), (line) => lines.push(line));
    pieces.push(new Blob(lines));
    if (!file.isStale || restarts === MOST_RESTARTS) return more;
    file.free();
    [file, pieces, restarts] = [new Export(options), [], restarts + 1];
    return true;
  }

  async function takeTurn(): Promise<boolean> {
    while (await writePiece()) if (restarts < MOST_RESTARTS && !closing.aborted) return true;
    return false;
  }

  async function writeAll(): Promise<Blob> {
    for (let more = await queue.urgent(takeTurn); more; ) more = await queue.background(takeTurn);
    return new Blob(pieces, { type: MEDIA_TYPES[file.format] });
  }

  const writing = writeAll().finally(() => file.free());
  background.holdFor(writing.then(() => {}));
  return writing;
}

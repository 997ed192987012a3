import { now } from "../clock.ts";
import type { Desk } from "../owner.ts";
import { type ExportFormat, Import } from "../wasm/aforesaid.js";

/** Messages in a step of an import. Large steps are faster, and small ones keep a recall from waiting. */
const STEP = { alone: 2048, sharing: 96 };
/** Somebody who has just called is likely to call again. */
const SHARING_MILLIS = 2000;
const MEDIA_TYPES: Record<ExportFormat, string> = {
  jsonl: "application/jsonl",
  markdown: "text/markdown",
  notes: "text/plain",
};

/** The half of importing and exporting that runs beside the engine. */
export function fileOwner(desk: Desk) {
  const { engine, queue, background, wake } = desk;
  const imports = new Map<number, { pass: Import; done: () => void }>();
  let importCount = 0;
  const stepSize = () => (performance.now() - desk.calledAt < SHARING_MILLIS ? STEP.sharing : STEP.alone);
  desk.closing.addEventListener("abort", () => {
    for (const { done } of imports.values()) done();
  });

  return {
    async beginImport(options: string): Promise<number> {
      const pass = new Import(options);
      const id = ++importCount;
      // Chats become searchable by keyword soonest when nothing competes with the import.
      background.holdFor(new Promise<void>((done) => imports.set(id, { pass, done })));
      return id;
    },

    /** With `store` false the bytes are only checked. Returns the report so far. */
    async feedImport(id: number, bytes: Uint8Array, last: boolean, store: boolean) {
      const pass = imports.get(id)?.pass;
      if (!pass) throw new Error(`import ${id} has ended`);
      pass.push(bytes, last);
      if (!store) await queue.background(() => pass.skim());
      else while (await queue.background(() => !desk.closing.aborted && engine.importStep(pass, stepSize(), now())));
      return pass.report();
    },

    async endImport(id: number): Promise<void> {
      imports.get(id)?.pass.free();
      imports.get(id)?.done();
      imports.delete(id);
      wake();
    },

    async export(options: string): Promise<Blob> {
      const pieces: string[] = [];
      const format = await queue.urgent(() => engine.export(options, now(), (piece) => pieces.push(piece)));
      return new Blob(pieces, { type: MEDIA_TYPES[format] });
    },
  };
}

import { now } from "../clock.ts";
import { AforesaidError } from "../errors.ts";
import type { Desk } from "../owner.ts";
import { type ExportFormat, Import, Reader } from "../wasm/aforesaid.js";

/** Messages in a step of an import. Large steps are faster, and small ones keep a recall from waiting. */
const STEP = { alone: 2048, sharing: 96 };
/** Somebody who has just called is likely to call again. */
const SHARING_MILLIS = 2000;
const MEDIA_TYPES: Record<ExportFormat, string> = {
  jsonl: "application/jsonl",
  markdown: "text/markdown",
  notes: "text/plain",
};

interface Run {
  whole: Import;
  file?: Reader;
  /** Lets the background work go on. */
  release(): void;
}

/** The half of importing and exporting that runs beside the engine. */
export function fileOwner(desk: Desk) {
  const { engine, queue, background, wake } = desk;
  const runs = new Map<number, Run>();
  let runCount = 0;
  const stepSize = () => (performance.now() - desk.calledAt < SHARING_MILLIS ? STEP.sharing : STEP.alone);
  desk.closing.addEventListener("abort", () => {
    for (const { release } of runs.values()) release();
  });

  /** Does some of an import's work, behind any call that is waiting. */
  function work<T>(id: number, task: (run: Run) => T | Promise<T>): Promise<T> {
    return queue.background(() => {
      const run = runs.get(id);
      if (desk.closing.aborted) throw new AforesaidError("closed", "this store has been closed");
      if (!run) throw new AforesaidError("internal", "the engine was restarted: import the file again to go on");
      return task(run);
    });
  }

  return {
    async beginImport(options: string): Promise<number> {
      const whole = new Import(options);
      const id = ++runCount;
      // Chats become searchable by keyword soonest when nothing competes with the import.
      background.holdFor(new Promise<void>((release) => runs.set(id, { whole, release })));
      return id;
    },

    beginFile: (id: number, name: string) =>
      work(id, (run) => {
        run.file?.free();
        run.file = new Reader(name);
      }),

    /** Gives the reason, if the file cannot be read. */
    checkImport: (id: number, bytes: Uint8Array, last: boolean) =>
      work(id, ({ file }) => {
        file?.push(bytes, last);
        return file?.skim();
      }),

    /** Commits one step and says how far that is, or gives nothing if it needs more bytes. */
    storeImport: (id: number, bytes: Uint8Array | undefined, last: boolean) =>
      work(id, async ({ whole, file }) => {
        if (bytes) file?.push(bytes, last);
        const step = file?.step(stepSize());
        if (!file || !step) return undefined;
        await engine.importStep(whole, step, now());
        return { position: file.position, conversations: whole.conversations };
      }),

    reportImport: (id: number, refused: string) => work(id, ({ whole }) => whole.report(refused)),

    async endImport(id: number): Promise<void> {
      const run = runs.get(id);
      runs.delete(id);
      run?.whole.free();
      run?.file?.free();
      run?.release();
      wake();
    },

    decrypt: async (file: Blob, passphrase: string) => (await import("./age.ts")).decrypt(file, { passphrase }),

    async export(options: string, passphrase?: string): Promise<Blob> {
      const pieces: string[] = [];
      const format = await queue.urgent(() => engine.export(options, now(), (piece) => pieces.push(piece)));
      const plain = new Blob(pieces, { type: MEDIA_TYPES[format] });
      return passphrase === undefined ? plain : (await import("./age.ts")).encrypt(plain, { passphrase });
    },
  };
}

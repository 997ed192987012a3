import { now } from "../clock.ts";
import type { Context } from "../context.ts";
import { AforesaidError } from "../errors.ts";
import { Import, type Reader } from "../wasm/aforesaid.js";
import { exportFile } from "./exporting.ts";

/** In short messages. Large steps are faster, and small ones keep other calls from waiting. */
const STEP = { forRecalls: 96, least: 2048, most: 16_384 };
/** While nobody calls, steps grow until they take this long. */
const STEP_MILLIS = 200;
/** Somebody who has just called is likely to call again. */
const SHARING_MILLIS = 2000;

interface Run {
  whole: Import;
  file?: Reader;
  /** Lets the background work go on. */
  release(): void;
}

/** The half of importing and exporting that runs beside the engine. */
export function fileOwner(context: Context) {
  const { engine, queue, background, wake } = context;
  const runs = new Map<number, Run>();
  let runCount = 0;
  let grownStep = STEP.least;
  const isRecent = (time: number) => performance.now() - time < SHARING_MILLIS;
  const stepSize = () =>
    isRecent(context.recalledAt) ? STEP.forRecalls : isRecent(context.calledAt) ? STEP.least : grownStep;
  context.closing.addEventListener("abort", () => {
    for (const { release } of runs.values()) release();
  });

  /** Does some of an import's work, behind any call that is waiting. */
  function work<T>(id: number, task: (run: Run) => T | Promise<T>): Promise<T> {
    return queue.background(() => {
      const run = runs.get(id);
      if (context.closing.aborted) throw new AforesaidError("closed", "this store has been closed");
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
      // This takes the turn at that work, so that no other tab starts it either.
      wake();
      return id;
    },

    beginFile: (id: number, name: string) =>
      work(id, (run) => {
        run.file?.free();
        run.file = run.whole.open(name);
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
        const [size, started] = [stepSize(), performance.now()];
        const step = file?.step(size);
        if (!file || !step) return undefined;
        if (context.repositoryOf) step.findRepositories(context.repositoryOf);
        await engine.importStep(whole, step, now());
        const fitting = Math.round(size * Math.min(2, STEP_MILLIS / (performance.now() - started)));
        grownStep = Math.max(STEP.least, Math.min(STEP.most, fitting));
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
      const plain = await exportFile(context, options);
      return passphrase === undefined ? plain : (await import("./age.ts")).encrypt(plain, { passphrase });
    },
  };
}

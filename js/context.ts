import type { Background, JobContext } from "./background.ts";

/** What the parts of an owner share. */
export interface Context extends JobContext {
  background: Background;
  /** Looks for background work, after a write. */
  wake(): void;
  /** The git repository that holds a folder. Only a host with files can tell. */
  repositoryOf?: (folder: string) => string | undefined;
  /** When the last call came, by `performance.now()`. */
  calledAt: number;
  /** When the last recall came, for which somebody's message may be waiting. */
  recalledAt: number;
}

import type { Desk } from "../owner.ts";

/** The half of syncing that runs beside the engine. */
export function syncOwner(_desk: Desk) {
  return {};
}

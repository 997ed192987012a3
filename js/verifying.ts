// Verifying reads the whole store. It runs on a second engine, in slices, so that the first goes on answering.

import { now } from "./clock.ts";
import type { Context } from "./context.ts";
import { haltOnTrap } from "./errors.ts";

const SLICE_MILLIS = 20;

/** `request` is a `verify`, as JSON. A write that comes meanwhile may make it start again. */
export async function verify({ engine, queue }: Context, request: string): Promise<unknown> {
  let sliceBegan = Number.NEGATIVE_INFINITY;
  const beginSlice = () => {
    sliceBegan = performance.now();
  };
  const pause = () => (performance.now() - sliceBegan < SLICE_MILLIS ? undefined : queue.background(beginSlice));
  const verifier = await queue.urgent(() => engine.verifier(pause));
  try {
    const report = await verifier.call(request, now()).catch(haltOnTrap);
    await queue.urgent(() => engine.heed(verifier));
    return report;
  } finally {
    verifier.free();
  }
}

// Verifying reads the whole store. It runs on a second engine, in slices, so that the first goes on answering.

import { now } from "./clock.ts";
import type { Context } from "./context.ts";
import { haltOnTrap } from "./errors.ts";
import type { Call } from "./wasm/aforesaid.js";

const SLICE_MILLIS = 20;

/** `call` is a `verify`, which has one part. A write that comes meanwhile may make it start again. */
export async function verify({ engine, queue }: Context, call: Call): Promise<void> {
  let sliceBegan = Number.NEGATIVE_INFINITY;
  const beginSlice = () => {
    sliceBegan = performance.now();
  };
  const pause = () => (performance.now() - sliceBegan < SLICE_MILLIS ? undefined : queue.background(beginSlice));
  const verifier = await queue.urgent(() => engine.verifier(pause));
  try {
    await verifier.advance(call, now()).catch(haltOnTrap);
    await queue.urgent(() => engine.heed(verifier));
  } finally {
    verifier.free();
  }
}

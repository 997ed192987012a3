// Orama, in the page's own thread and with everything in RAM.
import { create, search as find, insertMultiple } from "@orama/orama";
import { each, passages, time, vectorOf } from "./store-data.mjs";

export { provide } from "./store-data.mjs";

const hybrid = create({ schema: /** @type {const} */ ({ text: "string", vector: "vector[384]" }) });

/** Returns how long it took, the vectors being ready. @param {number} count */
export function fill(count) {
  const documents = passages(count).map((text, index) => ({ text, vector: [...vectorOf(index)] }));
  return time(() => insertMultiple(hybrid, documents));
}

/** @param {{ term: string, vector: number[] }[]} queries */
export const search = (queries) =>
  each(queries, ({ term, vector }) =>
    time(() => find(hybrid, { mode: "hybrid", term, vector: { value: vector, property: "vector" }, limit: 10 })),
  );

/** @param {number} count */
export function indexKeywords(count) {
  const documents = passages(count).map((text) => ({ text }));
  return time(() => insertMultiple(create({ schema: { text: "string" } }), documents));
}

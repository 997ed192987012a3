// The profile is offered after an import, until the user has answered the offer.

import { signal } from "@preact/signals";
import { outcomes, running } from "../files/importing.ts";

/** The import whose offer was answered, followed or closed. */
const heeded = signal<string | undefined>(undefined);

export const lastImport = () => (running.value ? undefined : outcomes.value.findLast(({ report }) => report?.id));

export const isHeeded = () => lastImport()?.report?.id === heeded.value;

export function heed() {
  heeded.value = lastImport()?.report?.id;
}

// What to call the files of an import.

import type { ImportReport } from "../../js/index.ts";
import { FILE_FAULTS } from "../causes.ts";
import { listed } from "../words.ts";
import { words } from "./words.ts";

const MOST_NAMED = 4;

/** A dropped folder goes by its own name. */
export const namesOf = (files: File[]) => [...new Set(files.map(({ name }) => name.split("/")[0] ?? name))];

export function named(names: string[]) {
  const rest = names.length - MOST_NAMED;
  return listed(rest > 1 ? [...names.slice(0, MOST_NAMED), words.others(rest)] : names);
}

/** Whether a report's `name` is of this file, or of one within it. A report drops the ending of an encrypted file. */
export function isOf(file: File, name: string) {
  const own = file.name.replace(/\.age$/i, "");
  return name === file.name || name === own || name.startsWith(`${own}/`);
}

/** It names only the files that were read and stored. */
export function titleOf(files: File[], { id, skipped, previews }: ImportReport) {
  // Every export's zip has some files that are not for us.
  const faults = skipped.filter(({ code, name }) => code in FILE_FAULTS && !name.endsWith("/*"));
  const whole = files.filter((file) => ![...faults, ...previews].some(({ name }) => isOf(file, name)));
  if (whole.length > 0) return words.imported(named(namesOf(whole)));
  return id && words.importedInPart(named(namesOf(files)));
}

import { resolve } from "node:path";
import { pathToFileURL } from "node:url";

/** A model's folder or address, as an address. */
export function urlOf(model: string | URL): URL {
  return model instanceof URL || /^(file|https?):/.test(model) ? new URL(model) : pathToFileURL(resolve(model));
}

import { AforesaidError } from "./errors.ts";

/** Arguments as Rust reads them. Rust checks their types; this refuses only what JSON would hide from it. */
export function toJson(value: unknown): string {
  try {
    return JSON.stringify(value, (name, field) => {
      if (typeof field === "string") return field.toWellFormed();
      const vanishes =
        ["function", "symbol"].includes(typeof field) || (typeof field === "number" && !Number.isFinite(field));
      if (vanishes) throw new TypeError(`${name}: ${String(field)} is not a valid value`);
      return field;
    });
  } catch (error) {
    throw AforesaidError.from(error, "invalid_argument");
  }
}

import type { Guard } from "../api.ts";
import type { Owner } from "../owner.ts";

export function syncApi(_owner: Owner, _guard: Guard) {
  return {};
}

let last = 0;

/** ISO 8601 with the local offset. No two calls give the same time, so the later of two quick writes is the newer. */
export function now(): string {
  last = Math.max(last + 1, Date.now());
  const minutes = -new Date(last).getTimezoneOffset();
  const local = new Date(last + minutes * 60_000).toISOString().slice(0, -1);
  const offset = new Date(Math.abs(minutes) * 60_000).toISOString().slice(11, 16);
  return `${local}${minutes < 0 ? "-" : "+"}${offset}`;
}

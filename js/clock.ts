let last = 0;

/** No two calls give the same time, so the later of two quick writes is the newer. */
export function now(): string {
  last = Math.max(last + 1, Date.now());
  return withLocalOffset(new Date(last));
}

/** "Tomorrow", and the date in a block, mean the user's day and not Greenwich's. */
export function withLocalOffset(time: Date): string {
  const minutes = -time.getTimezoneOffset();
  const local = new Date(time.getTime() + minutes * 60_000).toISOString().slice(0, -1);
  const offset = new Date(Math.abs(minutes) * 60_000).toISOString().slice(11, 16);
  return `${local}${minutes < 0 ? "-" : "+"}${offset}`;
}

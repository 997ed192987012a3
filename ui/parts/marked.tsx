export type Ranges = [start: number, end: number][];

/** Text with some of its ranges highlighted. They are in order, and do not overlap. */
export function Marked({ text, ranges = [] }: { text: string; ranges?: Ranges | undefined }) {
  const pieces = ranges.flatMap(([start, end], index) => [
    text.slice(ranges[index - 1]?.[1] ?? 0, start),
    <mark key={start}>{text.slice(start, end)}</mark>,
  ]);
  return (
    <>
      {pieces}
      {text.slice(ranges.at(-1)?.[1] ?? 0)}
    </>
  );
}

/** At most about `length` characters of the text, starting a little before its first highlight. */
export function excerpt(text: string, length: number, ranges: Ranges = []): { text: string; ranges: Ranges } {
  if (text.length <= length) return { text, ranges };
  const start = Math.max(0, (ranges[0]?.[0] ?? 0) - Math.floor(length / 6));
  const end = start + length;
  const lead = start > 0 ? "…" : "";
  const shift = lead.length - start;
  return {
    // A cut may fall inside a surrogate pair.
    text: (lead + text.slice(start, end)).replace(/\p{Surrogate}/gu, " ") + (end < text.length ? "…" : ""),
    ranges: ranges.filter(([from]) => from < end).map(([from, to]) => [from + shift, Math.min(to, end) + shift]),
  };
}

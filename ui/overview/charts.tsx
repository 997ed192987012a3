import { language } from "../phrases.ts";
import { figure } from "../words.ts";

const [FEWEST_MONTHS, MOST_MONTHS] = [12, 36];

const shareOfMost = (count: number, counts: number[]) => `${(100 * count) / Math.max(1, ...counts)}%`;

export function Bars({ counts }: { counts: [name: string, count: number][] }) {
  const all = counts.map(([, count]) => count);
  return (
    <dl class="bars">
      {counts.map(([name, count]) => (
        <div key={name}>
          <dt>{name}</dt>
          <dd>
            <span class="track">
              <span style={{ width: shareOfMost(count, all) }} />
            </span>
            {figure(count)}
          </dd>
        </div>
      ))}
    </dl>
  );
}

/** A column for each month up to the last with a memory. The empty ones between are drawn too. */
export function Months({ counts }: { counts: { month: string; count: number }[] }) {
  const ordinal = (month: string) => Number(month.slice(0, -3)) * 12 + Number(month.slice(-2)) - 1;
  const byOrdinal = new Map(counts.map(({ month, count }) => [ordinal(month), count]));
  const [first, last] = [Math.min(...byOrdinal.keys()), Math.max(...byOrdinal.keys())];
  const length = Math.min(MOST_MONTHS, Math.max(FEWEST_MONTHS, last - first + 1));
  const format = new Intl.DateTimeFormat(language.value, { year: "numeric", month: "short", timeZone: "UTC" });
  const months = Array.from({ length }, (_, index) => {
    const month = last - length + 1 + index;
    return { name: format.format(Date.UTC(Math.floor(month / 12), month % 12)), count: byOrdinal.get(month) ?? 0 };
  });
  const all = months.map(({ count }) => count);
  return (
    <div>
      <ol class="months">
        {months.map(({ name, count }) => (
          <li key={name} title={`${name}: ${figure(count)}`} aria-hidden={count === 0}>
            <span class="unseen">{name}: </span>
            <span class={length > FEWEST_MONTHS && count < Math.max(...all) ? "unseen" : "count"}>
              {count > 0 && figure(count, { notation: "compact" })}
            </span>
            <span class="column" style={{ height: shareOfMost(count * 0.85, all) }} />
          </li>
        ))}
      </ol>
      <div class="row spread hint" aria-hidden="true">
        <span>{months[0]?.name}</span>
        <span>{months.at(-1)?.name}</span>
      </div>
    </div>
  );
}

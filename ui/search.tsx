// A search by meaning always finds something: nonsense is as near to a note as a word for its topic is. So where no
// result has a word of the query, the library says so, and shows only the closest few.

import type { Library } from "./library.ts";
import type { Ranges } from "./parts/marked.tsx";
import { phrases } from "./phrases.ts";

const SHOWN_BY_MEANING = 3;

const words = phrases({
  noMatch: ["No match.", "没有匹配。", "沒有符合的結果。"],
  noWords: ["Nothing here has these words.", "这里的内容都不含这些词。", "這裡的內容都不含這些詞。"],
  best: ["Closest matches first", "按相关程度排序", "依相關程度排序"],
  byMeaning: ["Closest in meaning", "意思最接近的", "意思最接近的"],
});

/** The results to show, each with where the query's words are in its text. */
export async function highlighted<Result>(
  library: Library,
  query: string,
  results: Result[],
  textOf: (result: Result) => string,
) {
  const marks = await library.highlight(query, results.map(textOf));
  const rows = results.map((result, index): { result: Result; ranges: Ranges } => ({
    result,
    ranges: marks[index] ?? [],
  }));
  const isByMeaning = rows.every(({ ranges }) => ranges.length === 0);
  return { rows: isByMeaning ? rows.slice(0, SHOWN_BY_MEANING) : rows, isByMeaning };
}

export const resultsTitle = (isByMeaning: boolean | undefined) => (isByMeaning ? words.byMeaning : words.best);

export function NoMatch() {
  return (
    <p class="notice">
      <b>{words.noMatch}</b> {words.noWords}
    </p>
  );
}

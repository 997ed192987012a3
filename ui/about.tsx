import type { Kind } from "../js/index.ts";
import type { Language } from "./language.ts";
import type { Source } from "./library.ts";

const en = {
  kinds: {
    decision: "decision",
    constraint: "constraint",
    preference: "preference",
    fact: "fact",
    progress: "progress",
    todo: "to-do",
    option: "option",
  } satisfies Record<Kind, string>,
  undated: "date unknown",
  note: "your note",
  notes: "Your notes",
  claudes: "Claude’s note",
  untitled: "an earlier chat",
  userSaid: "You said: ",
  assistantSaid: "Claude said: ",
  summary: "Summary: ",
  titled: (title: string) => `from “${title}”`,
};

export const WORDS: Record<Language, typeof en> = {
  en,
  "zh-Hans": {
    kinds: {
      decision: "决定",
      constraint: "约束",
      preference: "偏好",
      fact: "事实",
      progress: "进展",
      todo: "待办",
      option: "备选",
    },
    undated: "日期不详",
    note: "你的笔记",
    notes: "你的笔记",
    claudes: "Claude 的记录",
    untitled: "以前的对话",
    userSaid: "你说：",
    assistantSaid: "Claude 说：",
    summary: "摘要：",
    titled: (title) => `来自“${title}”`,
  },
  "zh-Hant": {
    kinds: {
      decision: "決定",
      constraint: "約束",
      preference: "偏好",
      fact: "事實",
      progress: "進展",
      todo: "待辦",
      option: "備選",
    },
    undated: "日期不詳",
    note: "你的筆記",
    notes: "你的筆記",
    claudes: "Claude 的記錄",
    untitled: "以前的對話",
    userSaid: "你說：",
    assistantSaid: "Claude 說：",
    summary: "摘要：",
    titled: (title) => `來自「${title}」`,
  },
};

interface Props {
  kind: Kind | undefined;
  at: string | undefined;
  source: Source;
  language: Language;
}

/** The small print under a memory: what it is, and when and where it was said. */
export function About({ kind, at, source, language }: Props) {
  const words = WORDS[language];
  // A time keeps the offset that it was said in, so this is the date that the block shows.
  const date = at?.slice(0, 10);
  const chat = source.title ? words.titled(source.title) : words.untitled;
  return (
    <p class="about">
      {kind && <span class="kind">{words.kinds[kind]}</span>}
      {date ? <time dateTime={date}>{date}</time> : <span>{words.undated}</span>}
      <span class="source" title={source.title}>
        {source.isClaudes ? words.claudes : source.isNote ? words.note : chat}
      </span>
    </p>
  );
}

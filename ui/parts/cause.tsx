import { causeOf } from "../causes.ts";
import type { Failure } from "../library.ts";
import { language, phrases } from "../phrases.ts";

const words = phrases({ details: ["Technical details", "技术细节（英文）", "技術細節（英文）"] });

/** Why something was refused, in the user's language. */
export function Cause({ failure: { code, reason, message } }: { failure: Failure }) {
  const isEnglish = language.value === "en";
  // The interface's own refusals have no code, and are thrown in the user's language.
  if (!isEnglish && code === undefined && /\p{Script=Han}/u.test(message)) return <span>{message}</span>;
  // Of a file, the engine's own account says more: what is wrong with it, and where.
  const cause = isEnglish && reason?.startsWith("file") ? message : causeOf(reason, code);
  if (isEnglish) return <span>{reason && cause ? cause : message}</span>;
  return (
    <>
      {cause && <span>{cause}</span>}
      <TechnicalDetails text={message} />
    </>
  );
}

/** The engine's own account, which a bug report needs. */
export function TechnicalDetails({ text }: { text: string }) {
  return (
    <details class="technical">
      <summary>{words.details}</summary>
      <span lang="en">{text}</span>
    </details>
  );
}

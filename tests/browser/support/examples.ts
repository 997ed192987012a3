export const NOTE = "The invoice service stores its data in PostgreSQL";
export const QUESTION = "Which database does the invoice service use?";
export const OTHER_NOTE = "The invoice service keeps its database backups for ninety days";

/** A message as it arrives with an English block in front: the block's lines, and the user's own text. */
export function parts(message: string) {
  const [, lines, text] = /^\[Known memories\].*\n((?:- .*\n)+)\[End of memories\]\n\n([\s\S]*)$/.exec(message) ?? [];
  return { lines: lines?.trimEnd().split("\n"), text };
}

export const NOTE = "The invoice service stores its data in PostgreSQL";
export const QUESTION = "Which database does the invoice service use?";
/** A standing instruction is a core memory, which every chat is offered whatever it asks. */
export const STANDING_NOTE = "Always answer in short sentences";

/** A message as it arrives with an English block in front: the block's lines, and the user's own text. */
export function parts(message: string) {
  const [, lines, text] = /^\[Known memories\].*\n((?:- .*\n)+)\[End of memories\]\n\n([\s\S]*)$/.exec(message) ?? [];
  return { lines: lines?.trimEnd().split("\n"), text };
}

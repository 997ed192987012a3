export const NOTE = "The invoice service stores its data in PostgreSQL";
export const QUESTION = "Which database does the invoice service use?";
/** A standing instruction is a core memory, which every chat is offered whatever it asks. */
export const STANDING_NOTE = "Always answer in short sentences";

/** A message as it arrives with an English block in front: the block's lines, and the user's own text. */
export function parts(message: string) {
  const [, lines, text] = /^\[Known memories\].*\n((?:- .*\n)+)\[End of memories\]\n\n([\s\S]*)$/.exec(message) ?? [];
  return { lines: lines?.trimEnd().split("\n"), text };
}

/** The pages that a send could founder on. */
export const AWKWARD_PAGES = {
  "hides its editor": { exposeEditor: false, copiesDraftLate: false },
  "reads its draft late": { exposeEditor: true, copiesDraftLate: true },
  "hides its editor and reads its draft late": { exposeEditor: false, copiesDraftLate: true },
};

export const LOFT_QUESTION = "What did we say about the loft builder and the party wall notice?";
const SERVE = "Serve the party wall notice on your neighbour two months before the builder starts on the loft.";
/** The first has a standing instruction. The second has Claude's words, and a long turn of the user's. */
export const LOFT_CHATS = [
  {
    title: "Loft quotes",
    at: "2026-10-19T09:00:00Z",
    texts: ["Remember: always use metric units, like my builder Okafor", "Noted."],
  },
  {
    title: "Party wall",
    at: "2026-11-30T09:00:00Z",
    texts: [
      "Phew, what a week it has been, with the boiler packing up and the car failing its test on the very same day. " +
        "Anyway the loft builder rang and apparently the party wall notice is down to me, not him. When does it go out?",
      SERVE,
      "Great, I'll do that.",
      "Good luck.",
    ],
  },
];

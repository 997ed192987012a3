// The shape of the engine's block, as far as the page needs it: a first line, one line for each item, and a last.

export const BLOCK_START = /^\[(?:Known memories|已知记忆|已知記憶)\]/m;
export const BLOCK_END = /\[(?:End of memories|记忆结束|記憶結束)\]$/m;

export function holdsBlock(text: string) {
  return BLOCK_START.test(text) && BLOCK_END.test(text);
}

export function withItems(block: string, keeps: (index: number) => boolean) {
  const lines = block.trimEnd().split("\n");
  const kept = lines.slice(1, -1).filter((_, index) => keeps(index));
  return kept.length > 0 ? [lines[0], ...kept, lines.at(-1)].join("\n") : "";
}

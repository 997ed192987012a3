export const CLAUDE = "https://claude.ai";
export const CLAUDE_PAGES = `${CLAUDE}/*`;

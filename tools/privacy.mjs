// The privacy policy as a web page. It reads the little Markdown that docs/privacy.md is written in.

import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { root } from "./lib/run.mjs";

export async function privacyPage() {
  const markdown = await readFile(join(root, "docs/privacy.md"), "utf8");
  const blocks = markdown.trim().split(/(?:\r?\n){2,}/);
  return `<!doctype html>
<html lang="en">
  <head>
    <meta charset="utf-8" />
    <meta name="viewport" content="width=device-width, initial-scale=1" />
    <meta http-equiv="Content-Security-Policy" content="default-src 'self'" />
    <title>Aforesaid: privacy</title>
    <link rel="icon" href="../icon.svg" />
    <link rel="stylesheet" href="../main.css" />
  </head>
  <body>
    <main class="document">
      <a href="../">Aforesaid</a>
${blocks.map(block).join("\n")}
    </main>
  </body>
</html>
`;
}

/** @param {string} text */
function block(text) {
  const level = /^#+(?= )/.exec(text)?.[0].length;
  if (level) return element(`h${level}`, text.slice(level));
  if (text.startsWith("- ")) {
    const items = text.split(/^- /m).slice(1);
    return `<ul>${items.map((item) => element("li", item)).join("")}</ul>`;
  }
  if (!text.startsWith("|")) return element("p", text);
  const [head = [], , ...rows] = text.split("\n").map((line) => line.split("|").slice(1, -1));
  const row = (/** @type {string} */ tag, /** @type {string[]} */ cells) =>
    `<tr>${cells.map((cell) => element(tag, cell)).join("")}</tr>`;
  return `<table>${row("th", head)}${rows.map((cells) => row("td", cells)).join("")}</table>`;
}

/**
 * The other docs are not published, so a link to one is left as its words.
 * @param {string} tag
 * @param {string} text
 */
function element(tag, text) {
  const html = text
    .trim()
    .replace(/[&<>"]/g, (character) => `&#${character.charCodeAt(0)};`)
    .replace(/`([^`]+)`/g, "<code>$1</code>")
    .replace(/\*\*([^*]+)\*\*/g, "<b>$1</b>")
    .replace(/\[([^\]]+)\]\((https:[^)]+)\)/g, '<a href="$2">$1</a>')
    .replace(/\[([^\]]+)\]\([^)]+\)/g, "$1");
  return `<${tag}>${html}</${tag}>`;
}

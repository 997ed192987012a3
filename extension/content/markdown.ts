// Turns what the page drew back into Markdown. The engine tells a user's own words from code and quotations by their
// marks, and matches a message on a page with the same one in an export by its text.

import { CODE_LANGUAGE, FORMULA, NOT_TEXT } from "./selectors.ts";

const PROSE_BLOCKS = "p, h1, h2, h3, h4, h5, h6, ul, ol, blockquote, table, hr";
const BLOCKS = `${PROSE_BLOCKS}, div, pre`;
const EMPHASIS: Record<string, string> = { strong: "**", b: "**", em: "*", i: "*", del: "~~", s: "~~" };

export function markdownOf(container: Element): string {
  return markdownOfNodes(container.childNodes);
}

export function markdownOfNodes(nodes: Iterable<Node>): string {
  return blocksIn(nodes).join("\n\n");
}

/** What is left to compare of two texts whose marks and spacing were drawn in different ways. */
export function lettersOf(text: string) {
  return text.replace(/[^\p{L}\p{N}]+/gu, "");
}

/** The engine takes nothing in a quotation for the user's own word. */
export function quoted(text: string) {
  return text.replace(/^/gm, "> ");
}

function blocksIn(nodes: Iterable<Node>): string[] {
  const blocks: string[] = [];
  let line = "";
  for (const node of nodes) {
    if (node instanceof Element && node.matches(BLOCKS) && !node.matches(NOT_TEXT)) {
      blocks.push(line.trim(), block(node));
      line = "";
    } else {
      line += inline(node);
    }
  }
  return [...blocks, line.trim()].filter((text) => text.trim());
}

function block(element: Element): string {
  const name = element.localName;
  if (name === "p") return inlineIn(element).trimEnd();
  if (name === "pre") return fenced(element);
  if (name === "hr") return "---";
  if (name === "blockquote") return quoted(markdownOf(element));
  if (name === "ul" || name === "ol") return list(element);
  if (element instanceof HTMLTableElement) return table(element);
  if (element instanceof HTMLHeadingElement) return `${"#".repeat(Number(name[1]))} ${inlineIn(element)}`;
  // The frame around a code block also shows the language's name, which nobody wrote there.
  const [code, more] = element.querySelectorAll("pre");
  return code && !more && !element.querySelector(PROSE_BLOCKS) ? fenced(code) : markdownOf(element);
}

function fenced(pre: Element) {
  const code = pre.querySelector("code") ?? pre;
  const text = code.textContent.replace(/\n$/, "");
  const fence = backticksAround(text, 3);
  return `${fence}${CODE_LANGUAGE.exec(code.className)?.[1] ?? ""}\n${text}\n${fence}`;
}

function backticksAround(text: string, least: number) {
  return "`".repeat((text.match(/`+/g) ?? []).reduce((count, run) => Math.max(count, run.length + 1), least));
}

function list(element: Element) {
  return [...element.children]
    .map((item, index) => {
      const mark = element instanceof HTMLOListElement ? `${element.start + index}. ` : "- ";
      const lines = blocksIn(item.childNodes).join("\n");
      return mark + lines.replaceAll("\n", `\n${" ".repeat(mark.length)}`);
    })
    .join("\n");
}

function table({ rows }: HTMLTableElement) {
  const [head = [], ...body] = [...rows].map((row) => [...row.cells].map(inlineIn));
  return [head, head.map(() => "---"), ...body].map((cells) => `| ${cells.join(" | ")} |`).join("\n");
}

function inlineIn(element: Element) {
  return [...element.childNodes].map(inline).join("");
}

function inline(node: Node): string {
  if (node instanceof Text) return node.data;
  if (!(node instanceof Element) || node.matches(NOT_TEXT)) return "";
  if (node.localName === "br") return "\n";
  if (node.localName === "code") return wrap(node.textContent, backticksAround(node.textContent, 1));
  if (node.matches(FORMULA.any)) {
    return wrap(node.querySelector(FORMULA.source)?.textContent ?? "", node.closest(FORMULA.displayed) ? "$$" : "$");
  }
  return wrap(inlineIn(node), EMPHASIS[node.localName] ?? "");
}

function wrap(text: string, mark: string) {
  return text && mark + text + mark;
}

// Draws messages as the site does. The user's get fences, quotes and inline code, and keep all other marks as typed.
// Replies get the rest of Markdown too, and curly apostrophes.

const FENCE_OR_QUOTE = /^(```.*\n[\s\S]*?\n```|(?:> .*(?:\n|$))+)/m;

export const UserText = ({ source }: { source: string }) =>
  blocks(source, (text) => <p class="whitespace-pre-wrap">{inline(text, /(`[^`]+`)/)}</p>);

export const ReplyText = ({ source }: { source: string }) => blocks(source, replyBlock);

function blocks(source: string, draw: (paragraph: string) => unknown) {
  return source.split(FENCE_OR_QUOTE).map((part) => {
    if (part.startsWith("```")) return codeFrame(part.split("\n"));
    if (part.startsWith("> ")) return <blockquote>{draw(part.replace(/^> /gm, "").trim())}</blockquote>;
    const paragraphs = part.split(/\n\n+/).map((paragraph) => paragraph.trim());
    return paragraphs.filter(Boolean).map(draw);
  });
}

function codeFrame([opening, ...lines]: string[]) {
  const language = opening.slice(3);
  return (
    <div data-not-prose>
      <div>{language}</div>
      <button type="button">Copy</button>
      <pre>
        <code class={language && `language-${language}`}>{lines.slice(0, -1).join("\n")}</code>
      </pre>
    </div>
  );
}

function replyBlock(text: string) {
  const rich = (line: string) => inline(line.replaceAll("'", "’"), /(`[^`]+`|\*\*.+?\*\*|\[.+?\]\(.+?\))/);
  const lines = text.split("\n");
  const items = lines.map((line) => <li key={line}>{rich(line.replace(/^(-|\d+\.) /, ""))}</li>);
  if (text.startsWith("## ")) return <h2>{rich(text.slice(3))}</h2>;
  if (text.startsWith("- ")) return <ul>{items}</ul>;
  if (text.startsWith("1. ")) return <ol>{items}</ol>;
  if (!text.startsWith("|")) return <p>{rich(text)}</p>;
  const rows = lines.filter((line) => !line.includes("---")).map((line) => line.split("|").slice(1, -1));
  return (
    <table>
      <tbody>
        {rows.map((cells) => (
          <tr key={cells.join()}>
            {cells.map((cell) => (
              <td key={cell}>{rich(cell.trim())}</td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}

/** `marks` has one group, so every second part of the split is marked. */
function inline(text: string, marks: RegExp) {
  return text.split(marks).map((part, index) => {
    if (index % 2 === 0) return part;
    if (part.startsWith("`")) return <code key={part}>{part.slice(1, -1)}</code>;
    if (part.startsWith("**")) return <strong key={part}>{part.slice(2, -2)}</strong>;
    const [name, address] = part.slice(1, -1).split("](");
    return (
      <a key={part} href={address}>
        {name}
      </a>
    );
  });
}

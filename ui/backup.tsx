import type { Library } from "./library.ts";
import { Alert } from "./parts/alert.tsx";
import { Section } from "./parts/section.tsx";
import { useAction } from "./tasks.ts";
import { words } from "./words/index.ts";

export function Backup({ library }: { library: Library }) {
  const exporting = useAction();

  async function download() {
    const link = document.createElement("a");
    link.href = URL.createObjectURL(await library.export({ format: "jsonl" }));
    link.download = `aforesaid-${new Date().toISOString().slice(0, 10)}.jsonl`;
    link.click();
    URL.revokeObjectURL(link.href);
  }

  return (
    <Section title={words.value.backup}>
      <p class="hint">{words.value.backupHint}</p>
      <button type="button" aria-disabled={exporting.busy} onClick={() => exporting.start(download)}>
        {words.value.download}
      </button>
      <Alert failure={exporting.failure} />
    </Section>
  );
}

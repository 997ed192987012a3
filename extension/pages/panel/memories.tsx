import { useLibrary } from "../../../ui/host.ts";
import { MemoryCard } from "../../../ui/memories/card.tsx";
import { changesTo } from "../../../ui/memories/changes.ts";
import { Alert } from "../../../ui/parts/alert.tsx";
import { Section } from "../../../ui/parts/section.tsx";
import { attempt } from "../../../ui/parts/toast.tsx";
import { useQuery } from "../../../ui/tasks.ts";
import { words } from "./words.ts";

/** What was remembered from one chat, after what waits for the user's word. */
export function ChatMemories({ conversation }: { conversation: string }) {
  const library = useLibrary();
  const changes = changesTo(library);
  const { answer: pending = [] } = useQuery(() => library.list({ conversation, status: "pending" }), []);
  const { answer: active, failure } = useQuery(() => library.list({ conversation }), []);
  return (
    <>
      {pending.length > 0 && (
        <Section title={words.toConfirm}>
          <ul class="rows">
            {pending.map((memory) => (
              <MemoryCard key={memory.id} memory={memory}>
                <button type="button" onClick={() => attempt(() => changes.confirm([memory]))}>
                  {words.confirm}
                </button>
                <button type="button" class="quiet" onClick={() => attempt(() => changes.dismiss([memory]))}>
                  {words.dismiss}
                </button>
              </MemoryCard>
            ))}
          </ul>
        </Section>
      )}
      <Section title={words.remembered} hint={active?.length === 0 ? words.nothingYet : undefined}>
        <Alert failure={failure} />
        {active && active.length > 0 && (
          <ul class="rows">
            {active.map((memory) => (
              <MemoryCard key={memory.id} memory={memory} />
            ))}
          </ul>
        )}
      </Section>
    </>
  );
}

import type { Memory } from "../../js/index.ts";
import { useLibrary } from "../host.ts";
import { MemorySummary, useSource } from "../memories/card.tsx";
import { changesTo } from "../memories/changes.ts";
import { addMemory, rewordMemory } from "../memories/writing.tsx";
import { Indexing } from "../overview/indexing.tsx";
import { Alert } from "../parts/alert.tsx";
import { Icon } from "../parts/icon.tsx";
import { Section } from "../parts/section.tsx";
import { attempt } from "../parts/toast.tsx";
import { Empty, ViewTitle } from "../parts/view.tsx";
import { MAIN_SCOPE, ShownScopePicker, shownScope } from "../scope.tsx";
import { useQuery } from "../tasks.ts";
import { common } from "../words.ts";
import { grouped } from "./groups.ts";
import { Proposal, useSuggestions } from "./proposal.tsx";
import { words } from "./words.ts";

/** A scope's core memories, and what might join them. */
export function AboutMe() {
  const library = useLibrary();
  const scope = shownScope.value ?? MAIN_SCOPE;
  const { answer: core, failure } = useQuery(() => library.list({ visibleFrom: scope, tier: "core" }), [scope]);
  const { answer: settings } = useQuery(() => library.settings(), []);
  const { answer: inUse } = useQuery(() => library.count({ scope }), [scope]);
  const suggestions = useSuggestions(scope);
  return (
    <>
      <ViewTitle title={words.title}>
        <button type="button" onClick={() => addMemory("core")}>
          <Icon name="add" />
          {words.add}
        </button>
      </ViewTitle>
      <ShownScopePicker />
      <Alert failure={failure} />
      {core?.length === 0 && suggestions.length === 0 && (
        <Empty icon="about" title={words.none}>
          <p>{words.noneHint}</p>
          <a class="button" href={inUse ? "#memories" : "#files"}>
            {inUse ? words.browse : common.importHistory}
          </a>
        </Empty>
      )}
      {core && core.length > 0 && (
        <Section title={words.profile} hint={words.profileHint}>
          {grouped(core).map(({ key, name, memories }) => (
            <div key={key} class="profile-group">
              <h3>{name}</h3>
              <ul class="rows">
                {memories.map((memory) => (
                  <Line key={memory.id} memory={memory} />
                ))}
              </ul>
            </div>
          ))}
          {settings && core.length > settings.maxCore && <p class="hint">{words.overBudget(settings.maxCore)}</p>}
        </Section>
      )}
      <Indexing />
      <Proposal scope={scope} suggestions={suggestions} />
    </>
  );
}

function Line({ memory }: { memory: Memory }) {
  const changes = changesTo(useLibrary());
  const takeOut = () => attempt(() => changes.leaveOutOfCore([memory], words.didTakeOut));
  return (
    <li>
      <MemorySummary memory={memory} source={useSource(memory)} bare />
      <div class="row small">
        <button type="button" class="quiet" onClick={() => rewordMemory(memory)}>
          {common.edit}
        </button>
        <button type="button" class="quiet" onClick={takeOut}>
          {words.takeOut}
        </button>
      </div>
    </li>
  );
}

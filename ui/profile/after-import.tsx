// The profile is proposed once an import has been read to its end: until then, a later chat may yet overturn a line.

import { useBacklog } from "../overview/indexing.tsx";
import { Notice } from "../parts/notice.tsx";
import { MAIN_SCOPE, shownScope } from "../scope.tsx";
import { heed, isHeeded, lastImport } from "./offer.ts";
import { Proposal, useSuggestions } from "./proposal.tsx";
import { words } from "./words.ts";

function useSuggestionsOnceRead(scope: string) {
  const [suggestions, backlog] = [useSuggestions(scope), useBacklog()];
  return backlog?.messages === 0 ? suggestions : [];
}

/** Under the import's report. */
export function ImportedProfile() {
  const last = lastImport();
  return last ? <ProposalOnceRead key={last.report?.id} scope={last.scope} /> : null;
}

function ProposalOnceRead({ scope }: { scope: string }) {
  return <Proposal scope={scope} suggestions={useSuggestionsOnceRead(scope)} />;
}

/** For a user who has gone to another view meanwhile. */
export function ProfileNotice() {
  const last = lastImport();
  return last && !isHeeded() ? <Ready scope={last.scope} /> : null;
}

function Ready({ scope }: { scope: string }) {
  if (useSuggestionsOnceRead(scope).length === 0) return null;
  function follow() {
    shownScope.value = scope === MAIN_SCOPE ? undefined : scope;
    location.hash = "about";
    heed();
  }
  return (
    <Notice onClose={heed}>
      <p>{words.ready}</p>
      <button type="button" class="link" onClick={follow}>
        {words.proposal}
      </button>
    </Notice>
  );
}

// The panel's first view: the chat in the tab beside it.

import { useLibrary } from "../../../ui/host.ts";
import { Notice } from "../../../ui/parts/notice.tsx";
import { Section } from "../../../ui/parts/section.tsx";
import { attempt } from "../../../ui/parts/toast.tsx";
import { Empty, ViewTitle } from "../../../ui/parts/view.tsx";
import { ScopeTag } from "../../../ui/scope.tsx";
import { useQuery } from "../../../ui/tasks.ts";
import type { TabState } from "../../content/commands.ts";
import { changeList, consented, preferences } from "../../preferences.ts";
import { CLAUDE } from "../../site.ts";
import { behaviour, ModeChoice, PauseToggle } from "../settings/behaviour.tsx";
import { ChatActions, UndeliveredBrief } from "./actions.tsx";
import { FaultNotice } from "./fault.tsx";
import { ChatMemories } from "./memories.tsx";
import { type ActiveTab, activeTab } from "./tab.ts";
import { words } from "./words.ts";

export function ThisChat() {
  const tab = activeTab.value;
  const state = tab?.state?.readable ? tab.state : undefined;
  return (
    <>
      <ViewTitle title={state && !state.conversation ? words.newChat : words.thisChat}>
        <a href="library.html" target="_blank" rel="noopener">
          {words.fullTab}
        </a>
      </ViewTitle>
      <UndeliveredBrief />
      {/* The key keeps one chat's answers from showing under another's name. */}
      {tab &&
        consented.value &&
        (state ? (
          <OpenChat key={state.conversation} tab={tab.id} state={state} />
        ) : (
          <div class="beside">
            <NoChat {...tab} />
          </div>
        ))}
      <Section title={behaviour.adding}>
        <ModeChoice />
      </Section>
      <Section title={behaviour.pausing} hint={behaviour.pausingHint}>
        {state?.conversation && <PauseToggle pause={`chat:${state.conversation}`} label={words.inChat} />}
        {state?.scope?.includes("/") && <PauseToggle pause={`project:${state.scope}`} label={words.inProject} />}
        <PauseToggle pause="everything" label={behaviour.everywhere} />
      </Section>
    </>
  );
}

function NoChat({ id, state, silent }: ActiveTab) {
  if (state) {
    return (
      <Empty icon="lock" title={words.unread}>
        <p>{words.unreadHint}</p>
      </Empty>
    );
  }
  if (silent) {
    return (
      <Empty icon="chat" title={words.silent}>
        <button type="button" onClick={() => chrome.tabs.reload(id)}>
          {words.reload}
        </button>
      </Empty>
    );
  }
  return (
    <Empty icon="chat" title={words.elsewhere}>
      <p>{words.elsewhereHint}</p>
      <a href={`${CLAUDE}/new`} target="_blank" rel="noopener">
        {words.openClaude}
      </a>
    </Empty>
  );
}

function OpenChat({ tab, state }: { tab: number; state: TabState }) {
  const { conversation, scope, paused, fault, sidebar } = state;
  return (
    <>
      <div class="notices" role="status">
        {fault && <FaultNotice tab={tab} fault={fault} />}
        {!fault && (paused || !scope) && (
          <Notice>
            <p>{paused ? words.paused : words.held}</p>
          </Notice>
        )}
        {conversation && !paused && preferences.value?.withheld[conversation] && (
          <Notice>
            <p>{words.withheld}</p>
            <button type="button" onClick={() => attempt(() => changeList("withheld", conversation, () => []))}>
              {words.saveWithheld}
            </button>
          </Notice>
        )}
      </div>
      {conversation && (
        <>
          <StoredChat tab={tab} state={state} conversation={conversation} />
          <ChatMemories conversation={conversation} />
        </>
      )}
      <Unseen chats={sidebar.filter((chat) => chat !== conversation)} />
    </>
  );
}

function StoredChat({ tab, state, conversation }: { tab: number; state: TabState; conversation: string }) {
  const library = useLibrary();
  const { answer: chat } = useQuery(() => library.conversation(conversation), []);
  const { answer: sent = 0 } = useQuery(() => library.sent(conversation), []);
  if (!chat) return null;
  return (
    <Section title={chat.title ?? words.thisChat}>
      <div class="small-print">
        {sent > 0 && <span class="tag accent">{words.sent(sent)}</span>}
        <ScopeTag scope={chat.scope} />
      </div>
      <ChatActions tab={tab} state={state} conversation={conversation} />
    </Section>
  );
}

function Unseen({ chats }: { chats: string[] }) {
  const library = useLibrary();
  const { answer: unseen = [] } = useQuery(() => library.unseen(chats), [chats.join()]);
  if (unseen.length === 0) return null;
  return (
    <Notice>
      <p>{words.unseen(unseen.length)}</p>
      <p class="hint">
        {words.unseenHint} <a href="#files">{words.importAll}</a>
      </p>
    </Notice>
  );
}

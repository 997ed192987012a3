// The two ways to take a chat further. Both fill a prompt box, and leave the sending to the user.

import { signal } from "@preact/signals";
import { useLibrary } from "../../../ui/host.ts";
import { handOff } from "../../../ui/library.ts";
import { Alert } from "../../../ui/parts/alert.tsx";
import { Carry } from "../../../ui/parts/carry.tsx";
import { into } from "../../../ui/parts/fields.tsx";
import { Notice } from "../../../ui/parts/notice.tsx";
import { toast } from "../../../ui/parts/toast.tsx";
import { useAction } from "../../../ui/tasks.ts";
import { askTab, type TabState } from "../../content/commands.ts";
import { startChat } from "../new-chat.ts";
import { words } from "./words.ts";

/** It outlives the view of the old chat, which goes as the new tab opens. */
const undelivered = signal("");

export function ChatActions({ tab, state, conversation }: { tab: number; state: TabState; conversation: string }) {
  const library = useLibrary();
  const { start, busy, failure } = useAction();

  async function carryOn() {
    undelivered.value = "";
    const { text } = await handOff(library, conversation);
    if ((await startChat(state.newChat, text)).isFilled) toast(words.briefReady);
    else undelivered.value = text;
  }

  async function summarise() {
    if (!(await askTab(tab, "summarise"))) throw new Error(words.noBox);
    toast(words.requestReady);
  }

  return (
    <>
      <div class="row chat-actions">
        <button type="button" aria-disabled={busy} onClick={() => start(carryOn)}>
          {words.carryOn}
        </button>
        {/* Where nothing is read, the reply would go unheard. */}
        {!state.paused && !state.fault && (
          <button type="button" aria-disabled={busy} onClick={() => start(summarise)}>
            {words.summarise}
          </button>
        )}
      </div>
      <Alert failure={failure} />
    </>
  );
}

export function UndeliveredBrief() {
  if (!undelivered.value) return null;
  return (
    <Notice warning onClose={() => into(undelivered)("")}>
      <p role="alert">{words.briefByHand}</p>
      <p class="block said">{undelivered.value}</p>
      <div class="row">
        <Carry text={undelivered.value} />
      </div>
    </Notice>
  );
}

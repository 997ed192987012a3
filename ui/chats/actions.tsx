import { delay } from "../delayed.ts";
import { useLibrary } from "../host.ts";
import { raise } from "../parts/dialog.tsx";
import { attempt, toast } from "../parts/toast.tsx";
import { MoveDialog } from "../scope.tsx";
import { common } from "../words.ts";
import { words } from "./words.ts";

interface Props {
  ids: string[];
  onDone: (forgotten: boolean) => void;
}

/** The buttons for one chat, or for a selection. */
export function ChatActions({ ids, onDone }: Props) {
  const library = useLibrary();

  async function move(scope: string) {
    const chats = await Promise.all(ids.map((id) => library.conversation(id)));
    const homes = Map.groupBy(
      chats.flatMap((chat) => chat ?? []),
      (chat) => chat.scope,
    );
    await library.moveChats(ids, scope);
    onDone(false);
    toast(words.didMove(ids.length), async () => {
      for (const [home, moved] of homes)
        await library.moveChats(
          moved.map(({ id }) => id),
          home,
        );
    });
  }

  function forget() {
    onDone(true);
    const steps = ids.map((conversation) => ({ forget: { conversation } }));
    attempt(() => delay(library, steps, words.willForget(ids.length)));
  }

  return (
    <>
      <button
        type="button"
        onClick={() => raise((close) => <MoveDialog what={common.chats(ids.length)} onMove={move} onClose={close} />)}
      >
        {common.move}
      </button>
      <button type="button" class="danger" onClick={forget}>
        {common.forget}
      </button>
    </>
  );
}

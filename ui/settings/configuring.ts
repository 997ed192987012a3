import { useLibrary } from "../host.ts";
import type { Library } from "../library.ts";
import { attempt, toast, withdrawToast } from "../parts/toast.tsx";
import { common } from "../words.ts";

export type Values = Awaited<ReturnType<Library["settings"]>>;

const SAVED = "settings";

/** "Saved." must not stand beside a value that was refused. */
export const withdrawSaved = () => withdrawToast(SAVED);

/** Settings are saved as they are changed. */
export function useConfigure() {
  const library = useLibrary();
  return (changes: Parameters<Library["configure"]>[0]) =>
    attempt(async () => {
      await library.configure(changes);
      toast(common.saved, undefined, SAVED);
    });
}

import { useHost, useLibrary } from "../host.ts";
import { ViewTitle } from "../parts/view.tsx";
import { Export } from "./export.tsx";
import { Import } from "./import.tsx";
import { words } from "./words.ts";

export function Files() {
  const library = useLibrary();
  const { backups: Backups } = useHost();
  return (
    <>
      <ViewTitle title={words.title} />
      <Import />
      <Export />
      {Backups && <Backups library={library} />}
    </>
  );
}

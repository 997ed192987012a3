// A memory's sheet opens a chat's, and the other way round. `mount` provides both, so that neither imports the other.

import { type ComponentType, createContext } from "preact";
import { raise } from "./parts/dialog.tsx";

export interface SheetProps {
  id: string;
  onClose: () => void;
}

export const Sheets = createContext<{
  MemorySheet: ComponentType<SheetProps>;
  ChatSheet: ComponentType<SheetProps & { around: string | undefined }>;
}>(undefined as never);

export const openMemory = (id: string) =>
  raise((close) => <Sheets.Consumer>{({ MemorySheet }) => <MemorySheet id={id} onClose={close} />}</Sheets.Consumer>);

/** With `around`, it opens at that message. */
export const openChat = (id: string, around?: string) =>
  raise((close) => (
    <Sheets.Consumer>{({ ChatSheet }) => <ChatSheet id={id} around={around} onClose={close} />}</Sheets.Consumer>
  ));

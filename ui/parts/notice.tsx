import type { ComponentChildren } from "preact";
import { common } from "../words.ts";
import { IconButton } from "./icon.tsx";

interface Props {
  warning?: boolean;
  onClose?: () => void;
  children: ComponentChildren;
}

export function Notice({ warning, onClose, children }: Props) {
  return (
    <div class={warning ? "notice split warning" : "notice split"}>
      <div class="stack">{children}</div>
      {onClose && <IconButton icon="close" label={common.close} onClick={onClose} />}
    </div>
  );
}

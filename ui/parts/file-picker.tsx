import { useRef } from "preact/hooks";

interface Props {
  label: string;
  busy?: boolean | undefined;
  onPick: (files: File[]) => void;
}

/** A button, since a file field's own words are in the browser's language and not the chosen one. */
export function FilePicker({ label, busy, onPick }: Props) {
  const field = useRef<HTMLInputElement>(null);
  return (
    <>
      <input
        hidden
        multiple
        type="file"
        ref={field}
        onChange={({ currentTarget: input }) => {
          onPick([...(input.files ?? [])]);
          // So that picking the same file again is a change.
          input.value = "";
        }}
      />
      <button type="button" aria-disabled={busy} onClick={() => busy || field.current?.click()}>
        {label}
      </button>
    </>
  );
}

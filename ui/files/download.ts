/** Safari reads the file some time after the click. */
const KEEP_MILLIS = 60_000;

export function download(file: Blob, name: string) {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(file);
  link.download = name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), KEEP_MILLIS);
}

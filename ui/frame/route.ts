// The address after "#" names a view and, optionally, something in it: "#chats/<id>". A static host needs no rewriting.

import { signal } from "@preact/signals";

function read() {
  const [view = "", ...detail] = location.hash.slice(1).split("/");
  // Unlike decodeURIComponent, this does not throw on a malformed escape.
  return { view, detail: new URLSearchParams(`=${detail.join("/")}`).get("") ?? "" };
}

export const route = signal(read());

addEventListener("hashchange", () => {
  route.value = read();
});

// The command line's store, through `js/open/calls.ts`.

import type { Line } from "../../js/open/calls.ts";
import { type Library, READS, WRITES } from "../library.ts";
import { phrases } from "../phrases.ts";

const words = phrases({
  noKey: [
    "Open the whole address that “aforesaid open” printed.",
    "请打开“aforesaid open”显示的完整地址。",
    "請開啟「aforesaid open」顯示的完整網址。",
  ],
  stopped: [
    "“aforesaid open” has stopped. Run it again.",
    "“aforesaid open”已停止，请重新运行。",
    "「aforesaid open」已停止，請重新執行。",
  ],
});

// The key leaves the address bar, and outlasts a reload.
const given = location.hash.match(/^#key=(\w+)$/)?.[1];
if (given) {
  sessionStorage.setItem("key", given);
  history.replaceState(null, "", "/");
}

async function call<News>(name: string, init: RequestInit, onNews?: (news: News) => void): Promise<unknown> {
  const headers = { authorization: `Bearer ${sessionStorage.getItem("key")}` };
  const response = await fetch(name, { method: "POST", headers, ...init }).catch(() => {
    throw new Error(words.stopped);
  });
  if (!response.ok || !response.body) throw new Error(words.noKey);
  if (response.headers.get("content-type") === "application/octet-stream") return response.blob();
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  for (let rest = ""; ; ) {
    const { value, done } = await reader.read();
    if (done) throw new Error(words.stopped);
    const lines = (rest + value).split("\n");
    rest = lines.pop() ?? "";
    for (const { news, error, result } of lines.map((line): Line => JSON.parse(line))) {
      if (error) throw error;
      if (!news) return result;
      onNews?.(news as News);
    }
  }
}

const plain = [...READS, ...WRITES].map((name) => [
  name,
  (...args: unknown[]) => {
    // JSON would turn an option that was left out into null.
    const body = JSON.stringify(args.filter((argument) => argument !== undefined));
    // Forgetting may be a closing tab's last act.
    return call(name, { body, keepalive: name === "forget" });
  },
]);

export const library: Library = {
  ...Object.fromEntries(plain),

  onChange(listener) {
    const listening = new AbortController();
    // If the command has stopped, the next call says so.
    call("onChange", { signal: listening.signal }, listener).catch(() => {});
    return () => listening.abort();
  },

  import(files, { onProgress, signal, ...options } = {}) {
    const body = new FormData();
    body.set("options", JSON.stringify(options));
    for (const file of [files].flat()) body.append("file", file);
    return call("import", { body, signal }, onProgress).catch((error) => {
      throw signal?.aborted ? { code: "cancelled", message: "the import was cancelled" } : error;
    });
  },
};

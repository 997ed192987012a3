import { signal } from "@preact/signals";
import type { Chat, Message, Moment, Options } from "../site.ts";

async function api(path: string, body?: unknown) {
  const response = await fetch(`/api/${path}`, body ? { method: "POST", body: JSON.stringify(body) } : {});
  return response.json();
}

const reach = (moment: Moment) => api(`reach/${moment}`);

export const options: Options = { layout: "merged", mountedRows: 0, exposeEditor: true };
export const sidebar = signal<Chat[]>([]);
export const chat = signal<Chat | undefined>(undefined);
export const headerLoaded = signal(false);
export const firstMountedRow = signal(0);
/** A turn's phases: an empty frame with no flag, then text that streams. */
export const phase = signal<"idle" | "waiting" | "streaming">("idle");

export async function start() {
  const { organisation, chats, ...rest } = await api("start");
  Object.assign(options, rest);
  sidebar.value = chats;
  // biome-ignore lint/suspicious/noDocumentCookie: the site's cookie is there before it draws, and this is synchronous
  document.cookie = organisation ? `lastActiveOrg=${organisation}; path=/` : "lastActiveOrg=; path=/; max-age=0";
  document.documentElement.dataset.mode = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  addEventListener("popstate", load);
  load();
}

export function navigate(path: string) {
  history.pushState(null, "", path);
  load();
}

/** The address has changed by now, and the old chat stays up until the new one is here. */
async function load() {
  const id = /^\/(?:chat|share)\/(.+)/.exec(location.pathname)?.[1];
  if (id) await reach("chat-loads");
  const loaded: Chat | undefined = id && (await api(`chat/${id}`));
  headerLoaded.value = false;
  firstMountedRow.value = Math.max(0, (loaded?.messages.length ?? 0) - options.mountedRows);
  show(loaded);
  await reach("header-loads");
  headerLoaded.value = true;
}

function show(shown: Chat | undefined) {
  chat.value = shown;
  document.title = shown?.title ? `${shown.title} - Claude` : "Claude";
}

/** Sends `text` after the first `kept` messages: all of them for a new message, fewer for an edit. False if refused. */
export async function send(text: string, kept = chat.value?.messages.length) {
  const { pathname, searchParams } = new URL(location.href);
  const project = /\/project\/(.+)/.exec(pathname)?.[1] ?? searchParams.get("project") ?? undefined;
  const before = chat.value ?? { id: crypto.randomUUID(), title: "", project, messages: [] };
  const message: Message = { id: crypto.randomUUID(), role: "user", text, at: new Date().toISOString() };
  const isFirst = !chat.value && !searchParams.has("incognito") && !pathname.startsWith("/code");
  const answered = answer("send", { ...before, messages: [...before.messages.slice(0, kept), message] });
  if (isFirst) setTimeout(() => history.replaceState(null, "", `/chat/${before.id}`));
  if (!(await answered)) show(before);
  return answered;
}

export function retry() {
  return answer("retry", { ...chat.value, messages: chat.value.messages.slice(0, -1) });
}

async function answer(action: string, asked: Chat) {
  const withReply = (text: string) => ({
    ...asked,
    messages: [...asked.messages, { id: "", role: "assistant", text }],
  });
  phase.value = "waiting";
  show(withReply("") as Chat);
  const answered: Chat | null = await api(action, asked);
  if (answered) {
    const { text } = answered.messages.at(-1);
    await reach("reply-starts");
    phase.value = "streaming";
    show(withReply(text.slice(0, text.length / 2)) as Chat);
    await reach("reply-ends");
    show(answered);
  }
  phase.value = "idle";
  return answered !== null;
}

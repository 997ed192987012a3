import { batch, signal } from "@preact/signals";
import type { Chat, Message, Moment, Options } from "../site.ts";

async function api(path: string, body?: unknown) {
  const response = await fetch(`/api/${path}`, body ? { method: "POST", body: JSON.stringify(body) } : {});
  return response.json();
}

const reach = (moment: Moment) => api(`reach/${moment}`);
const pause = (millis: number) => new Promise((resolve) => setTimeout(resolve, millis));

export const options = {} as Options;
export const sidebar = signal<Chat[]>([]);
export const chat = signal<Chat | undefined>(undefined);
/** On a Project's page. */
export const projectChats = signal<Chat[]>([]);
export const headerLoaded = signal(false);
/** Both count from the chat's first message. */
export const firstLoadedRow = signal(0);
export const firstMountedRow = signal(0);
/** A turn's phases: the user's row alone, an empty frame with no flag, then text that streams. */
export const phase = signal<"idle" | "sent" | "waiting" | "streaming">("idle");
/** The reply so far. */
export const streamed = signal("");
export const queued = signal<string | undefined>(undefined);
let stopped = false;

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

const projectInPath = () => /\/project\/(.+)/.exec(location.pathname)?.[1];

/** The address has changed by now, and the old page stays up until the new one is here. */
async function load() {
  const [id, project] = [/^\/(?:chat|share)\/(.+)/.exec(location.pathname)?.[1], projectInPath()];
  if (id || project) await reach(id ? "chat-loads" : "project-loads");
  const loaded: Chat | undefined = id && (await api(`chat/${id}`));
  const listed = project ? await api(`project/${project}`) : [];
  const length = loaded?.messages.length ?? 0;
  batch(() => {
    headerLoaded.value = false;
    projectChats.value = listed;
    firstLoadedRow.value = Math.max(0, length - options.loadedRows);
    firstMountedRow.value = Math.max(firstLoadedRow.value, length - options.mountedRows);
    show(loaded);
  });
  await reach("header-loads");
  headerLoaded.value = true;
}

/** By half a window, and loads an older page on reaching the top. */
export function scrollUp() {
  batch(() => {
    firstMountedRow.value = Math.max(0, firstMountedRow.value - Math.ceil(options.mountedRows / 2));
    if (firstMountedRow.value < firstLoadedRow.value) {
      firstLoadedRow.value = Math.max(0, firstLoadedRow.value - options.loadedRows);
    }
  });
}

function show(shown: Chat | undefined) {
  chat.value = shown;
  document.title = shown?.title && options.namesTab ? `${shown.title} - Claude` : "Claude";
}

/** Sends `text` after the first `kept` messages: all of them for a new message, fewer for an edit. False if refused. */
export async function send(text: string, kept = chat.value?.messages.length) {
  const { pathname, searchParams } = new URL(location.href);
  const project = projectInPath() ?? searchParams.get("project") ?? undefined;
  const before = chat.value ?? { id: crypto.randomUUID(), title: "", project, messages: [] };
  const message: Message = { id: crypto.randomUUID(), role: "user", text, at: new Date().toISOString() };
  const after = (last: Message) => ({ ...before, messages: [...before.messages.slice(0, kept), last] });
  // On merged accounts an incognito chat has an address, and nothing in the session's storage.
  const incognito = searchParams.has("incognito") ? "?incognito" : "";
  const hasAddress = !incognito || options.layout === "merged";
  const isFirst = !chat.value && hasAddress && !pathname.startsWith("/code");
  if (!chat.value && !hasAddress) {
    sessionStorage.setItem("incognito_temporary_conversation_uuid", JSON.stringify({ uuid: before.id }));
  }
  // The row is drawn at once, under a key that does not last.
  batch(() => {
    phase.value = "sent";
    projectChats.value = [];
    show(after({ ...message, id: crypto.randomUUID() }));
  });
  await pause(0);
  if (isFirst) history.replaceState(null, "", `/chat/${before.id}${incognito}`);
  return answer("send", after(message), before);
}

export function retry() {
  return answer("retry", { ...chat.value, messages: chat.value.messages.slice(0, -1) }, chat.value);
}

export function stop() {
  stopped = true;
}

async function answer(action: string, asked: Chat, before: Chat) {
  stopped = false;
  batch(() => {
    phase.value = "waiting";
    streamed.value = "";
    show({ ...asked, messages: [...asked.messages, { id: "", role: "assistant", text: "" }] });
  });
  const answered: Chat | null = await api(action, asked);
  if (answered) {
    const reply = answered.messages.at(-1);
    await reach("reply-starts");
    for (let piece = 1; piece < options.replyPieces && !stopped; piece++) {
      if (piece > 1) await pause(20);
      batch(() => {
        phase.value = "streaming";
        streamed.value = reply.text.slice(0, (reply.text.length * piece) / options.replyPieces);
      });
    }
    await reach("reply-ends");
    if (stopped) reply.text = streamed.value;
  }
  batch(() => {
    // The user may have gone to another chat meanwhile.
    if (chat.value?.id === asked.id) show(answered ?? before);
    phase.value = "idle";
    if (queued.value) send(queued.value);
    queued.value = undefined;
  });
  return answered !== null;
}

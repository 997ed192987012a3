// Serves the page from its caches. The model has a cache of its own, which fills as the page first reads it: so the
// weights are downloaded once, and again only when they change.

/** The build fills this in. A cache's name holds a hash of its files. */
declare const CACHES: Record<"app" | "model", { name: string; files: string[] }>;

// TypeScript cannot have a window's types and a service worker's in one project.
interface WorkerEvent extends Event {
  request: Request;
  data: "update" | "claim";
  waitUntil(work: Promise<unknown>): void;
  respondWith(response: Promise<Response>): void;
}
declare const self: {
  registration: ServiceWorkerRegistration;
  clients: { claim(): Promise<void> };
  skipWaiting(): Promise<void>;
  addEventListener(type: string, listener: (event: WorkerEvent) => void): void;
};

// Names start with the page's address, since other pages may share the origin.
const { scope } = self.registration;
const located = ({ name, files }: typeof CACHES.app) => ({
  name: `${scope}#${name}`,
  files: files.map((file) => new URL(file, scope).href),
});
const [app, model] = [located(CACHES.app), located(CACHES.model)];

const download = (url: string) => new Request(url, { cache: "no-cache" });

async function fill({ name, files }: typeof app) {
  const cache = await caches.open(name);
  const held = (await cache.keys()).map(({ url }) => url);
  await cache.addAll(files.filter((file) => !held.includes(file)).map(download));
}

self.addEventListener("install", (event) => {
  // An update may take over while the network is off, so it has to be whole.
  event.waitUntil(Promise.all([fill(app), self.registration.active && fill(model)]));
});

self.addEventListener("activate", (event) => {
  const isOutdated = (name: string) => name.startsWith(`${scope}#`) && name !== app.name && name !== model.name;
  const clearing = caches
    .keys()
    .then((names) => Promise.all(names.filter(isOutdated).map((name) => caches.delete(name))));
  event.waitUntil(clearing.then(() => self.clients.claim()));
});

self.addEventListener("message", (event) => {
  event.waitUntil(event.data === "update" ? self.skipWaiting() : self.clients.claim());
});

self.addEventListener("fetch", (event) => {
  const { origin, pathname } = new URL(event.request.url);
  const url = origin + pathname.replace(/index\.html$/, "");
  if (event.request.method === "GET" && origin === location.origin) event.respondWith(answer(event, url));
});

async function answer(event: WorkerEvent, url: string) {
  const cacheName = [app, model].find(({ files }) => files.includes(url))?.name;
  // With no name, this finds a model that the user supplied.
  const cached = await caches.match(url, { cacheName });
  if (cached) return cached;
  if (!cacheName) return fetch(event.request);
  const response = await fetch(download(url));
  const copy = response.clone();
  if (response.ok) event.waitUntil(caches.open(cacheName).then((cache) => cache.put(url, copy)));
  return response;
}

export {};

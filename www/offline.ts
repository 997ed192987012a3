import { signal } from "@preact/signals";

/** A newer version of the page, downloaded and waiting for the user's word. */
export const update = signal<ServiceWorker | null>(null);

/** Whether the page is served from its caches. */
export const isCached = () => Boolean(navigator.serviceWorker?.controller);

/** The model reaches its cache a moment after the page has read it, unless there is no room. */
export async function isModelCached(pack = "model/") {
  return isCached() && (await caches.match(`${pack}weights.bin`)) !== undefined;
}

/** Resolves once the page's requests go through its service worker, or it is clear that they will not. */
export async function goOffline() {
  // A private window may have no service workers, and the page works there all the same.
  const registering = navigator.serviceWorker?.register("service-worker.js").catch(() => undefined);
  if (!isCached()) await takeOver(await registering);
  registering?.then((registration) => registration && watchForUpdates(registration));
}

function takeOver(registration: ServiceWorkerRegistration | undefined) {
  if (!registration || isCached()) return;
  return new Promise((resolve) => {
    navigator.serviceWorker.addEventListener("controllerchange", resolve);
    const { active, waiting, installing } = registration;
    // A forced reload goes past the worker.
    active?.postMessage("claim");
    const worker = active ?? waiting ?? installing;
    worker?.addEventListener("statechange", () => worker.state === "redundant" && resolve(undefined));
    if (!worker) resolve(undefined);
  });
}

function watchForUpdates(registration: ServiceWorkerRegistration) {
  function look() {
    update.value = registration.waiting;
    registration.installing?.addEventListener("statechange", look, { once: true });
  }
  registration.addEventListener("updatefound", look);
  look();
  // The files that this page would go on to load are gone. Every tab follows, so all run one version.
  if (isCached()) navigator.serviceWorker.addEventListener("controllerchange", () => location.reload());
}

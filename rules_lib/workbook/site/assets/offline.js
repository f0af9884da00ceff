// The service worker, which keeps the whole site for use with no network. build.py puts BUILD
// and FILES above this, so each build is a new worker with a cache of its own.
const { scope } = registration;
const PATIENCE_MS = 3000;

addEventListener("install", (event) => {
  // A script's address changes with it, so the browser's own copy of one is good.
  const requests = FILES.map((name) => new Request(name, { cache: name.includes("?") ? "force-cache" : "no-cache" }));
  event.waitUntil(caches.open(scope + BUILD).then((cache) => cache.addAll(requests)).then(() => skipWaiting()));
});

addEventListener("activate", (event) => event.waitUntil((async () => {
  for (const name of await caches.keys()) {
    if (name.startsWith(`${scope}?`) && name !== scope + BUILD) await caches.delete(name);
  }
  await clients.claim();
})()));

// A page comes from the network if that answers soon, so a new build shows at once.
async function respond(request) {
  const isPage = request.mode === "navigate";
  const url = isPage ? request.url.replace(/[?#].*/, "").replace(/\/$/, "/index.html") : request.url;
  const cache = await caches.open(scope + BUILD);
  // Some hosts drop ".html" by a redirect, and a page may not be answered with one.
  const kept = (await cache.match(url)) ?? (await cache.match(`${url}.html`));
  if (!kept) return fetch(request);
  if (!isPage) return kept;
  const fresh = fetch(request, { cache: "no-cache" }).then((got) => (got.status < 500 ? got : null), () => null);
  const late = new Promise((resolve) => setTimeout(resolve, PATIENCE_MS));
  return (await Promise.race([fresh, late])) ?? new Response(kept.body, kept);
}

addEventListener("fetch", (event) => {
  if (event.request.method === "GET" && event.request.url.startsWith(scope)) event.respondWith(respond(event.request));
});

// The service worker, which keeps the whole site for use with no network. output.py puts BUILD
// and FILES above this, so each build is a new worker with a cache of its own. FILES gives each
// script's and picture's hash, by its name.
const { scope } = registration;
const CACHE = `${scope}?v=${BUILD}`;
const PATIENCE_MS = 3000;

// During an upload, a file may be missing, cut short or of another build. Then this fails, the
// stored site stays as it was, and the next page tries again.
async function checked([name, integrity]) {
  // The browser's cached copy of a script will do if its hash matches.
  const response = await (integrity
    ? fetch(name, { integrity, cache: "force-cache" }).catch(() => fetch(name, { integrity, cache: "reload" }))
    : fetch(name, { cache: "no-cache" }));
  // A host may add to a page, so its hash would tell nothing.
  const page = !integrity && name.endsWith(".html") && (await response.clone().text());
  const isWrong = page !== false && !(page.includes(BUILD) && page.includes("</html>"));
  if (!response.ok || isWrong) throw new Error(`${name} isn't of this build.`);
  return response;
}

addEventListener("install", (event) => event.waitUntil((async () => {
  const cache = await caches.open(CACHE);
  await Promise.all(Object.entries(FILES).map(async (file) => cache.put(file[0], await checked(file))));
  await skipWaiting();
})()));

addEventListener("activate", (event) => event.waitUntil((async () => {
  for (const name of await caches.keys()) {
    if (name.startsWith(`${scope}?`) && name !== CACHE) await caches.delete(name);
  }
  await clients.claim();
})()));

// A page comes from the network if that answers soon, so a new build shows at once.
async function respond(request) {
  const isPage = request.mode === "navigate";
  const url = isPage ? request.url.replace(/[?#].*/, "").replace(/\/$/, "/index.html") : request.url;
  const cache = await caches.open(CACHE);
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

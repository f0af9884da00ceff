// Registers the service worker, offline.js, and says when the site works offline.
async function register() {
  const registration = await navigator.serviceWorker.register("offline.js");
  await registration.update().catch(() => {}); // This fails if there is no network now.
  const keeper = registration.installing ?? registration.waiting ?? registration.active;
  keeper.onstatechange = () => keeper.state === "activated" && (document.getElementById("status").textContent = "Works offline");
  keeper.onstatechange();
}

export async function keepForOffline() {
  if (location.protocol === "file:") return;
  // A browser may lack service workers, or bar them. The reader is then never told that it works offline.
  await register().catch(() => {});
}

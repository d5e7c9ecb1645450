// Keeps the page in step with its address and with the service, by swapping in the regions that changed.
export const $ = (selector, within = document) => within.querySelector(selector);
export const $$ = (selector, within = document) => [...within.querySelectorAll(selector)];

const POLL_MILLISECONDS = 1500;
const served = new Map($$("[data-region]").map((region) => [region.id, region.outerHTML]));
let latestRequest = 0;
let stale = false;

export async function request(url, options = {}) {
  // The origin leaves out a user and password typed into the address, which `fetch` would refuse.
  const response = await fetch(new URL(url, location.origin), options).catch(() => {
    throw new Error("The service does not answer.");
  });
  if (!response.ok) throw new Error((await response.json().catch(() => ({}))).error ?? response.statusText);
  return response;
}

// Show another address of this page. `live` is for an update that the analyst did not ask for.
export async function show(url, { live = false, replace = false, typing = false } = {}) {
  const number = ++latestRequest;
  const html = await (await request(url)).text();
  if (number !== latestRequest) return;
  if (url !== here()) history[replace ? "replaceState" : "pushState"](null, "", url);
  const page = new DOMParser().parseFromString(html, "text/html");
  stale = false;
  for (const fresh of $$("[data-region]", page)) {
    const region = document.getElementById(fresh.id);
    if (served.get(fresh.id) === fresh.outerHTML) continue;
    if (region.matches("form") && (live || typing)) served.delete(fresh.id);
    else if (live && inUse(region)) stale = true;
    else swap(region, fresh);
  }
  document.body.dataset.version = page.body.dataset.version;
}

export const here = () => location.pathname + location.search;

function inUse(region) {
  const selection = getSelection();
  return $("[open]", region) || (!selection.isCollapsed && region.contains(selection.anchorNode));
}

function swap(region, fresh) {
  const focused = region.contains(document.activeElement) && document.activeElement.closest(".item")?.id;
  const [top, left] = [region.scrollTop, $(".days", region)?.scrollLeft];
  served.set(fresh.id, fresh.outerHTML);
  region.replaceWith(fresh);
  if (fresh.dataset.opens) document.getElementById(fresh.dataset.opens).open = true;
  if (fresh.dataset.showing === region.dataset.showing) fresh.scrollTop = top;
  if (left) $(".days", fresh).scrollLeft = left;
  if (focused) document.getElementById(focused)?.focus({ preventScroll: true });
}

export async function followService(inTurn) {
  try {
    const { version } = await (await request("/api/status", { signal: AbortSignal.timeout(10_000) })).json();
    $("#offline").hidden = true;
    if (!document.hidden && (stale || version !== document.body.dataset.version)) {
      await inTurn(() => show(here(), { live: true }));
    }
  } catch {
    $("#offline").hidden = false;
  }
  setTimeout(followService, POLL_MILLISECONDS, inTurn);
}

// Turning from one essay to the next in place. The server's whole page is fetched, and its
// #marking replaces ours, so addresses, errors and conflicts are the same as with no script.
//
// Other scripts follow by two events on `document`:
//   essay:shown    detail: {root, signal}. The signal aborts when this essay is replaced.
//   essay:leaving  detail: {waitUntil(promise)}. A last chance to send unsaved work.

const LEAVING_MS = 3000;
const PATIENCE_MS = 30000;
const HEADERS = { "HX-Request": "true" };

let stay = null;
let turning = null;
let address = "";

const here = () => location.pathname + location.search;
export const isTurning = () => turning !== null;

/** Its message says what went wrong, in words for the grader. */
export class NoAnswer extends Error {}

export async function ask(url, options = {}) {
  let answer, html;
  try {
    answer = await fetch(url, { headers: HEADERS, signal: AbortSignal.timeout(PATIENCE_MS), ...options });
    html = await answer.text();
  } catch {
    throw new NoAnswer("The server cannot be reached. Try again when you are connected.");
  }
  if ([401, 403].includes(answer.status)) throw new NoAnswer("You were signed out. Reload the page.");
  if (answer.status === 404) throw new NoAnswer("This essay was deleted, or is no longer yours to see.");
  if (!answer.ok) throw new NoAnswer("The server could not answer. Try again in a moment.");
  return { answer, html };
}

export function shown() {
  address = here();
  stay = new AbortController();
  const detail = { root: document.getElementById("marking"), signal: stay.signal };
  document.dispatchEvent(new CustomEvent("essay:shown", { detail }));
}

/** Show the page at `url`, or post `body` to it and then call `onSaved` if that was taken. */
export async function turnTo(url, { body, onSaved, record = true } = {}) {
  const mine = (turning = {});
  const root = document.getElementById("marking");
  root.setAttribute("aria-busy", "true");
  try {
    await othersAreDone();
    const { answer, html } = await ask(url, body && { method: "POST", body });
    const elsewhere = answer.headers.get("HX-Redirect");
    if (elsewhere || answer.redirected) onSaved?.();
    // Back was pressed meanwhile.
    if (turning !== mine) return;
    const page = new DOMParser().parseFromString(html, "text/html");
    if (elsewhere || !page.getElementById("marking")) return location.assign(elsewhere ?? answer.url);
    if (answer.url !== location.href.split("#")[0]) {
      history[record ? "pushState" : "replaceState"](null, "", answer.url);
    }
    replace(root, page);
  } finally {
    if (turning === mine) turning = null;
    root.removeAttribute("aria-busy");
  }
}

function othersAreDone() {
  const waits = [];
  const detail = { waitUntil: (promise) => waits.push(promise) };
  document.dispatchEvent(new CustomEvent("essay:leaving", { detail }));
  return Promise.race([Promise.allSettled(waits), new Promise((go) => setTimeout(go, LEAVING_MS))]);
}

function replace(old, page) {
  const root = page.getElementById("marking");
  const isSameEssay = root.dataset.essay === old.dataset.essay;
  const readTo = old.querySelector(".essay-pane").scrollTop;
  stay.abort();
  old.replaceWith(root);
  document.title = page.title;
  if (isSameEssay) root.querySelector(".essay-pane").scrollTop = readTo;
  else scrollTo(0, 0);
  htmx.process(root);
  const receipt = root.querySelector(".receipt").textContent.trim();
  document.getElementById("announcer").textContent = `${receipt} ${root.querySelector("h1").textContent}`;
  shown();
}

// What was on an earlier page may have changed since, so it is always asked for again.
addEventListener("popstate", () => {
  if (here() !== address || isTurning()) turnTo(here(), { record: false }).catch(() => location.reload());
});
addEventListener("pageshow", ({ persisted }) => { if (persisted) location.reload(); });

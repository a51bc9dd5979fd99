// Grading in groups by pointer and by key. The page also works without it.

import { complete } from "./comments/completing.js";

// A second press of Enter must not grade a group that has not been read.
const SETTLING_MS = 600;
// Keys this close together are one grade, such as 10 or 1.5.
const TYPING_MS = 700;

const one = (selector, within = document) => within.querySelector(selector);
const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const takeOutBox = (card) => one(".take-out input", card);
const ownGrade = (card) => one(".own-grades :checked", card);

let shownAt = 0;
let typed = { keys: "", at: 0, into: null };
let totalsAsked = 0;

function relabel() {
  const button = one("#give");
  if (!button) return;
  const cards = all(".answer-card");
  const count = cards.filter((card) => !one(":checked", card)).reduce((sum, card) => sum + Number(card.dataset.count), 0);
  const overall = one("#grade").elements.value;
  const grade = overall ? overall.value.trim() || one("[name=suggested_value]")?.value : button.dataset.total;
  const answers = count === 1 ? "1 answer" : `${count} answers`;
  let label = grade ? `Give ${answers} the grade ${grade}` : `Grade ${answers}`;
  if (!count) label = cards.every(ownGrade) ? "Save these grades" : "Leave them to mark one at a time";
  button.firstElementChild.textContent = label;
}

async function addUpTicks(ticks) {
  const mine = ++totalsAsked, button = one("#give");
  const query = new URLSearchParams(all(":checked", ticks).map((box) => [box.name, "on"]));
  button.dataset.total = "";
  const answer = await fetch(`${ticks.dataset.total}?${query}`, { redirect: "error" }).catch(() => null);
  const total = answer?.ok ? await answer.text() : "";
  if (mine === totalsAsked) button.dataset.total = total;
  relabel();
}

function awaitGrade(card) {
  one(".awaiting-grade")?.classList.remove("awaiting-grade");
  card?.classList.add("awaiting-grade");
}

/** Type one more key of a grade. `rows` are sets of radio buttons, which are filled in turn. */
function typeGrade(key, rows) {
  const goesOn = performance.now() - typed.at < TYPING_MS && typed.into?.isConnected;
  const find = (row, keys) => {
    const radios = all("[type=radio]", row);
    const areNumbers = radios.every((radio) => Number.isFinite(Number(radio.value)));
    return areNumbers ? radios.find((radio) => radio.value === keys) : radios[keys - 1];
  };
  const longer = goesOn && (key === "." || find(typed.into, typed.keys + key));
  const next = rows[(rows.indexOf(typed.into) + 1) % rows.length];
  typed = { keys: longer ? typed.keys + key : key, at: performance.now(), into: longer ? typed.into : next };
  const box = one("[type=text]", typed.into);
  if (box) {
    box.value = key;
    box.focus();
    return relabel();
  }
  const radio = find(typed.into, typed.keys);
  if (radio && !radio.checked) radio.click();
}

function pressDigit(key) {
  const own = one(".awaiting-grade .own-grades"), rows = all(".criterion");
  const goesOnOwn = typed.into?.matches(".own-grades") && (key === "." || typed.keys.endsWith("."));
  if (own || goesOnOwn) typeGrade(key, [own ?? typed.into]);
  else if (one(".group-ticks")) all(".group-ticks input")[key - 1]?.click();
  else if (rows.length) typeGrade(key, rows);
  awaitGrade(null);
}

function give() {
  if (performance.now() - shownAt > SETTLING_MS) one("#give")?.click();
}

document.addEventListener("keydown", (event) => {
  const { key, target } = event;
  if (event.isComposing || event.altKey || event.defaultPrevented) return;
  const isWriting = target.matches("textarea, [type=text]");
  if (key === "Enter") {
    const isItsOwn = target.matches("a, button, summary, textarea") && !(event.ctrlKey || event.metaKey);
    if (isItsOwn) return;
    if (!event.repeat) give();
  } else if (key === "Escape") {
    awaitGrade(null);
    if (isWriting) one("h1").focus({ preventScroll: true });
    return;
  } else if (isWriting || event.ctrlKey || event.metaKey || event.repeat) return;
  else if (/^[a-l]$/i.test(key)) {
    const card = one(`.answer-card[data-letter=${key.toUpperCase()}]`);
    awaitGrade(event.shiftKey && card && one(".own-grades", card) ? card : null);
    if (card && !event.shiftKey) takeOutBox(card).click();
    card?.scrollIntoView({ block: "nearest" });
  } else if (/^[\d.]$/.test(key)) pressDigit(key);
  else if (/^o$/i.test(key)) one("#id_comment")?.focus();
  else if (/^u$/i.test(key)) one("#undo")?.click();
  else if (key === "?") one("#key-help")?.togglePopover();
  else return;
  event.preventDefault();
});

document.addEventListener("click", (event) => {
  const { target } = event, card = target.closest(".answer-card");
  // The second half of a double click would land on the next group's button.
  if (target.closest("#give") && event.detail > 1) event.preventDefault();
  if (card && !target.closest("label, a, details") && getSelection().isCollapsed) takeOutBox(card).click();
});

document.addEventListener("change", ({ target }) => {
  const card = target.closest(".answer-card"), ticks = target.closest(".group-ticks");
  if (card && target.type === "radio") takeOutBox(card).checked = true;
  else if (card && !target.checked && ownGrade(card)) ownGrade(card).checked = false;
  if (ticks) addUpTicks(ticks);
  relabel();
});
document.addEventListener("input", relabel);

function shown() {
  shownAt = performance.now();
  typed = { keys: "", at: 0, into: null };
  relabel();
  one("h1").focus({ preventScroll: true });
  one("#announcer").textContent = one(".receipt").textContent.trim();
  document.dispatchEvent(new CustomEvent("group:shown"));
}

document.addEventListener("htmx:afterSwap", () => {
  // Reloading must not go back to a way of grouping that the address once asked for.
  history.replaceState(null, "", location.pathname);
  shown();
});
// The notice of a failure is at the top of the page, where it might not be seen.
document.addEventListener("htmx:afterRequest", ({ detail }) => { if (!detail.successful) scrollTo(0, 0); });

// The list is drawn afresh with each group, and so is what offers from it.
let offering = null;
document.addEventListener("group:shown", () => {
  offering?.abort();
  offering = new AbortController();
  if (one("#bank")) complete({ querySelector: one, bank: JSON.parse(one("#bank").textContent) }, offering.signal);
});
shown();

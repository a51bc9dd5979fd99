// The marking page: its keys, its links and saving. It all works without this, page by page.

import { asTyped } from "./criterion.js";
import { closeDrawer, drawerIsOpen, openDrawer } from "./drawer.js";
import { fitDescriptions } from "./fitting.js";
import { Rubric } from "./rubric.js";
import { isTurning, NoAnswer, shown, turnTo } from "./turning.js";
import { Unsaved } from "./unsaved.js";

// A second press this soon is a slip, which would accept a suggestion for an unread essay.
const DOUBLE_PRESS_MS = 500;
const SCREENS = { ArrowDown: 0.12, ArrowUp: -0.12, PageDown: 0.8, PageUp: -0.8 };
const WRITING = "textarea, select, [contenteditable], input:not([type=radio], [type=checkbox])";
const HAS_OWN_KEYS = "a, button, summary, mark[tabindex], [role=button], [type=checkbox], .drawer";

// Each is null for an essay that this person may not grade.
let form, rubric, unsaved;
let savedAt = -Infinity;

const press = (id) => document.getElementById(id)?.click();

document.addEventListener("essay:shown", ({ detail: { root, signal } }) => {
  form = root.querySelector("#grade");
  rubric = form && new Rubric(form);
  unsaved = form && new Unsaved(form, rubric);
  if (!form) return root.querySelector(".essay-pane").focus({ preventScroll: true });
  fitDescriptions(form, signal);
  const wrong = form.querySelector(".errorlist");
  const wrongField = wrong?.parentElement.querySelector("[aria-invalid=true]");
  if (wrongField) wrongField.focus();
  else if (wrong) rubric.goTo(rubric.rowOf(wrong));
  else rubric.goTo(rubric.rows.find((row) => !row.value) ?? rubric.rows[0], { preventScroll: true });
});

function report(words) {
  const notice = document.getElementById("not-saved") ?? document.getElementById("request-failed");
  notice.textContent = words;
  notice.hidden = !words;
}

function reportFailure(error, start = "") {
  if (!(error instanceof NoAnswer)) throw error;
  report(start + error.message);
}

async function save(submitter) {
  if (isTurning() || performance.now() - savedAt < DOUBLE_PRESS_MS) return;
  const missing = rubric.pointOutMissing().map((row) => row.title);
  if (missing.length) {
    return report(rubric.rows.length > 1 ? `Still to grade: ${missing.join(", ")}.` : "Give a grade.");
  }
  const [sent, work] = [form, unsaved];
  const body = new URLSearchParams(new FormData(form, submitter));
  try {
    await turnTo(location.href, { body, onSaved: () => work.forget() });
    if (!sent.isConnected && !("refused" in (form?.dataset ?? {}))) savedAt = performance.now();
  } catch (error) {
    reportFailure(error, "Not saved yet, but your work is kept here. ");
  }
}

document.addEventListener("submit", (event) => {
  if (event.target !== form || event.defaultPrevented) return;
  event.preventDefault();
  save(event.submitter);
});

document.addEventListener("input", ({ target }) => {
  savedAt = -Infinity;
  if (form?.contains(target) && !("refused" in form.dataset)) report("");
});

document.addEventListener("click", (event) => {
  if (event.target.closest("[data-close-drawer]")) return backToRubric();
  const link = event.target.closest("a[data-turn], a[data-drawer], .receipt a");
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
  if (unsaved?.atRisk && !link.matches("[data-drawer]")) return;
  event.preventDefault();
  if (!isTurning()) (link.matches("[data-drawer]") ? openDrawer(link) : turnTo(link.href)).catch(reportFailure);
});

function backToRubric() {
  closeDrawer();
  rubric?.goTo(rubric.current);
}

function scrollEssay(screens) {
  const pane = document.querySelector(".essay-pane");
  if (getComputedStyle(pane).overflowY === "visible") scrollBy(0, screens * innerHeight);
  else pane.scrollBy(0, screens * pane.clientHeight);
}

/** Returns what a key does, if anything. */
function actionOf({ key, target, shiftKey, ctrlKey, metaKey, altKey, repeat }) {
  const grading = rubric && !drawerIsOpen();
  const saving = () => repeat || form.requestSubmit();
  if (key === "Enter" && (ctrlKey || metaKey)) return grading && saving;
  if (ctrlKey || metaKey || altKey || target.closest("dialog, [popover]")) return null;
  if (key === "Escape" && drawerIsOpen()) return backToRubric;

  const inBox = target.matches("[data-labels]");
  if (key === "Escape" && form?.contains(target) && target.matches(WRITING)) return () => rubric.leaveComment(target);
  if (target.matches(WRITING) && !(inBox && (key === "Enter" || key in SCREENS))) return null;

  const isFree = !target.closest(HAS_OWN_KEYS);
  if (key === "Enter") {
    const following = inBox && rubric.beside(rubric.current, 1);
    if (following && following !== rubric.current && !following.grade) return () => rubric.advance(rubric.current);
    return grading && isFree && saving;
  }
  if (grading && isFree && shiftKey && key.startsWith("Arrow") && key in SCREENS) {
    return () => rubric.goTo(rubric.beside(rubric.current, Math.sign(SCREENS[key])));
  }
  // Left to the browser, a reader's Down key would change the grade.
  if (key in SCREENS && !shiftKey && (isFree || form?.contains(target))) return () => scrollEssay(SCREENS[key]);
  if (key === " " && isFree && !target.matches("input")) return () => scrollEssay(shiftKey ? -0.8 : 0.8);
  if (key === "Backspace") return grading && isFree && (() => rubric.clear());
  return {
    j: () => press("skip"),
    k: () => press("previous"),
    w: () => (drawerIsOpen() ? backToRubric() : press("why")),
    r: grading && (() => rubric.writeComment()),
    o: grading && (() => form.elements.comment.focus()),
    "?": () => document.getElementById("key-help").togglePopover(),
  }[key.toLowerCase()] ?? (grading && key.length === 1 && !repeat && key !== " " && (() => rubric.type(asTyped(key)) || null));
}

// On the window, so that any other script may take a key first.
addEventListener("keydown", (event) => {
  if (event.key !== "Enter") savedAt = -Infinity;
  if (event.key === "Tab" && rubric) rubric.last = null;
  if (event.defaultPrevented || event.isComposing || !event.key) return;
  // What is typed now would go to an essay that is already being saved.
  if (isTurning() && !event.ctrlKey && !event.metaKey && event.key.length === 1) return event.preventDefault();
  const action = actionOf(event);
  if (action && action() !== null) event.preventDefault();
});

addEventListener("beforeunload", (event) => { if (unsaved?.atRisk) event.preventDefault(); });
addEventListener("online", () => rubric?.retotal());
document.addEventListener("DOMContentLoaded", shown);

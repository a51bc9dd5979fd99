// The last attempt's corrections, underlined in the editor and ticked off as the student types.

import { Backdrop, element, spansOf } from "./backdrop.js";
import { follow } from "./following.js";

const LABELS = { fixed: "✓ Fixed", changed: "Changed", removed: "Removed" };

const area = document.getElementById("editor").elements.text;
const panel = document.getElementById("to-fix");
const list = panel.querySelector("ol");
const items = [...list.children];
const checked = JSON.parse(document.getElementById("checked-text").textContent);
const corrections = spansOf(items, checked).map((span, index) => ({
  ...span, fixes: [...items[index].querySelectorAll("[data-fix]")].map((fix) => fix.dataset.fix),
}));

const backdrop = new Backdrop(area);
const noteAtCaret = element("div", { id: "note-at-caret" });
backdrop.frame.after(noteAtCaret);

let followed = [];

function redraw(text) {
  followed = follow(checked, corrections, text).map((place, index) => ({ ...place, className: items[index].dataset.line }));
  backdrop.draw(followed.filter((place) => place.state === "open"));
  tickOff();
}

function tickOff() {
  for (const [index, { state }] of followed.entries()) {
    const badge = items[index].querySelector("[data-state]");
    items[index].classList.toggle("done", state !== "open");
    badge.classList.toggle("success", state === "fixed");
    Object.assign(badge, { hidden: state === "open", textContent: LABELS[state] ?? "" });
  }
  const count = (state) => followed.filter((place) => place.state === state).length;
  const others = ["changed", "removed"].filter(count).map((state) => `${count(state)} ${state}`);
  const said = [`${count("fixed")} of ${items.length} fixed`, ...others].join(", ");
  const counter = document.getElementById("fixed-count");
  // A screen reader would otherwise say it again at every key.
  if (counter.textContent !== said) counter.textContent = said;
  panel.querySelector("progress").value = items.length - count("open");
}

function showNoteAtCaret() {
  const caret = area.selectionStart;
  const item = items[followed.findLastIndex(({ start, end }) => start <= caret && caret <= end)];
  const previous = list.querySelector("[aria-current]");
  // A half-typed fix has no underline, and is just when its note is needed.
  const isBeingFixed = previous && followed[items.indexOf(previous)].state === "changed";
  if (item === previous || (!item && isBeingFixed)) return;
  previous?.removeAttribute("aria-current");
  noteAtCaret.replaceChildren(...(item ? [item.querySelector("[data-note]").cloneNode(true)] : []));
  if (!item) return;
  item.ariaCurrent = "true";
  list.scrollTop = item.offsetTop - (list.clientHeight - item.offsetHeight) / 2;
}

list.addEventListener("click", (event) => {
  const { start, end, mark } = followed[items.indexOf(event.target.closest("li"))] ?? {};
  if (!mark) return;
  area.focus();
  area.setSelectionRange(start, end);
  backdrop.reveal({ mark });
  showNoteAtCaret();
});
backdrop.watch(redraw, showNoteAtCaret);

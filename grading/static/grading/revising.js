// The last attempt's corrections, underlined in the editor and ticked off as the student types.

import { follow } from "./following.js";

const LABELS = { fixed: "✓ Fixed", changed: "Changed", removed: "Removed" };

const form = document.getElementById("editor");
const area = form.elements.text;
const panel = document.getElementById("to-fix");
const list = panel.querySelector("ol");
const items = [...list.children];
const checked = JSON.parse(document.getElementById("checked-text").textContent);
const element = (tag, properties) => Object.assign(document.createElement(tag), properties);

// The server counts characters, where JavaScript counts an emoji as two.
const positions = [0];
for (const character of checked) positions.push(positions.at(-1) + character.length);
const corrections = items.map((item) => ({
  start: positions[item.dataset.start],
  end: positions[item.dataset.end],
  fixes: [...item.querySelectorAll("[data-fix]")].map((fix) => fix.dataset.fix),
}));

const behind = element("div", { className: "essay", dir: "auto", inert: true });
const frame = element("div", { className: "underlined" });
const noteAtCaret = element("div", { id: "note-at-caret" });
area.before(frame);
frame.append(behind, area);
frame.after(noteAtCaret);

let followed = [];
let followedText = null;

function update() {
  if (area.value !== followedText) {
    followedText = area.value;
    followed = follow(checked, corrections, followedText);
    underline();
    tickOff();
  }
  showNoteAtCaret();
}

function underline() {
  const open = followed.map((place, index) => Object.assign(place, { line: items[index].dataset.line }))
    .filter((place) => place.state === "open")
    .sort((one, other) => one.start - other.start);
  const pieces = document.createDocumentFragment();
  let position = 0;
  for (const place of open) {
    const start = Math.max(place.start, position);
    place.mark = element("mark", { className: place.line, textContent: followedText.slice(start, place.end) });
    pieces.append(followedText.slice(position, start), place.mark);
    position = Math.max(place.end, position);
  }
  // A last line that is empty takes room in a text area, and must here too.
  behind.replaceChildren(pieces, `${followedText.slice(position)}\n`);
  behind.scrollTop = area.scrollTop;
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
  area.scrollTop = mark.offsetTop - area.clientHeight / 2;
  showNoteAtCaret();
});
area.addEventListener("scroll", () => { behind.scrollTop = area.scrollTop; });
// A click, since choosing between two drafts changes the text without any typing.
for (const name of ["input", "click", "keyup"]) form.addEventListener(name, update);
update();

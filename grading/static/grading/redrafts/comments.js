// An earlier attempt's comments beside the editor, each tied to its passage as the student types.

import { Backdrop, spansOf } from "../backdrop.js";
import { followPassages } from "../following.js";

const LABELS = { extended: "Added to", changed: "Changed", removed: "Removed" };

const area = document.getElementById("editor").elements.text;
const list = document.querySelector("#earlier-feedback .on-words");
const items = [...list.children];
const commented = JSON.parse(document.getElementById("commented-text").textContent);
const spans = spansOf(items, commented);
const backdrop = new Backdrop(area);
// Above the text, where a phone's keyboard does not cover it.
const bar = document.getElementById("comment-at-caret").content.firstElementChild.cloneNode(true);
backdrop.frame.before(bar);

let followed = [];
let current = -1;

function redraw(text) {
  followed = followPassages(commented, spans, text);
  for (const [index, { state }] of followed.entries()) {
    Object.assign(items[index].querySelector("[data-state]"), { hidden: state === "unchanged", textContent: LABELS[state] ?? "" });
  }
  const worked = followed.filter(({ state }) => state !== "unchanged").length;
  const said = `You have worked on ${worked} of ${items.length} commented ${items.length === 1 ? "passage" : "passages"}`;
  const counter = document.getElementById("revised-count");
  // A screen reader would otherwise say it again at every key.
  if (counter.textContent !== said) counter.textContent = said;
  paint();
}

function paint() {
  const chosen = followed[current];
  for (const place of followed) place.className = `passage-mark ${place.state}${place === chosen ? " current" : ""}`;
  // Where comments overlap, the one that is being read shows whole.
  const overlaps = (place) => chosen && place !== chosen && place.start < chosen.end && chosen.start < place.end;
  backdrop.draw(followed.filter((place) => !overlaps(place)));
}

function choose(index) {
  if (index === current) return;
  items[current]?.removeAttribute("aria-current");
  const item = items[current = index];
  item.ariaCurrent = "true";
  const note = bar.querySelector("[data-note]");
  note.replaceChildren(...item.querySelector("[data-note]").cloneNode(true).childNodes);
  note.dataset.place = `${index + 1} of ${items.length}`;
  list.scrollTop = item.offsetTop - (list.clientHeight - item.offsetHeight) / 2;
  paint();
}

/** The last comment stays in view when the caret leaves its words, as it is still being answered. */
function followCaret(event) {
  if (event?.target !== area) return;
  const caret = area.selectionStart;
  const here = followed.filter(({ start, end }) => start <= caret && caret <= end);
  const wasFound = event.type !== "click" && here.includes(followed[current]);
  const [narrowest] = here.sort((one, other) => one.end - one.start - (other.end - other.start));
  if (narrowest && !wasFound) choose(followed.indexOf(narrowest));
}

function goTo(index) {
  choose(index);
  // Not selected, or the next key would replace the whole passage.
  area.setSelectionRange(followed[index].end, followed[index].end);
  backdrop.reveal(followed[index]);
}

list.addEventListener("click", ({ target }) => {
  const index = items.indexOf(target.closest("li"));
  if (index < 0) return;
  area.focus({ preventScroll: true });
  goTo(index);
  bar.parentElement.scrollIntoView({ block: "nearest" });
});
bar.addEventListener("click", ({ target }) => {
  const step = Number(target.closest("button")?.value);
  if (step) goTo(current < 0 && step < 0 ? items.length - 1 : (current + step + items.length) % items.length);
});
backdrop.watch(redraw, followCaret);

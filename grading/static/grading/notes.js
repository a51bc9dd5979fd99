// Pressing a marked stretch of an essay opens its notes beside it.

const MARGIN = 8;
// The stretch whose notes are open, and the one to go on from after the text is replaced.
let current = null;
let resumeAt = null;

const popover = () => document.querySelector(".note-popover");
const stops = () => [...document.querySelectorAll("mark[data-notes][tabindex]")];
const notesOf = (mark) => mark.dataset.notes.split(" ");

function open(mark) {
  const box = popover();
  const notes = notesOf(mark).map((id) => {
    const copy = document.createElement("div");
    copy.append(...document.getElementById(id).cloneNode(true).childNodes);
    return copy;
  });
  box.querySelector("[data-note-body]").replaceChildren(...notes);
  current?.classList.remove("open");
  current = stops().findLast((stop) => notesOf(stop).includes(notesOf(mark).at(-1)));
  current.classList.add("open");
  const count = `${stops().indexOf(current) + 1} of ${stops().length}`;
  box.querySelector("[data-note-count]").textContent = count;
  box.togglePopover(true);
  place();
  if (!box.contains(document.activeElement)) box.focus({ preventScroll: true });
}

/** Below its words if there is room, and otherwise above them. */
function place() {
  const box = popover();
  if (!box?.matches(":popover-open")) return;
  const words = current.getBoundingClientRect();
  const within = (at, size, room) => `${Math.max(MARGIN, Math.min(at, room - size - MARGIN))}px`;
  const fitsBelow = words.bottom + box.offsetHeight + 2 * MARGIN <= innerHeight;
  const top = fitsBelow ? words.bottom + MARGIN : words.top - box.offsetHeight - MARGIN;
  box.style.top = within(top, box.offsetHeight, innerHeight);
  box.style.left = within(words.left - MARGIN, box.offsetWidth, document.body.clientWidth);
}

function goTo(mark) {
  mark.scrollIntoView({ block: "nearest" });
  open(mark);
}

function close() {
  popover().togglePopover(false);
  current.focus({ preventScroll: true });
}

document.addEventListener("click", ({ target }) => {
  const mark = target.closest("mark[data-notes]");
  const wanted = target.closest("[data-show-note]")?.dataset.showNote;
  const step = Number(target.closest("[data-note-step]")?.dataset.noteStep);
  if (mark) open(mark);
  else if (wanted) goTo(stops().find((stop) => notesOf(stop).includes(wanted)));
  else if (step) goTo(stops().at((stops().indexOf(current) + step) % stops().length));
  else if (target.closest("[data-note-close]")) close();
});

document.addEventListener("keydown", (event) => {
  if (event.target.matches("mark[data-notes]") && ["Enter", " "].includes(event.key)) {
    event.preventDefault();
    open(event.target);
  } else if (event.key === "Escape" && event.target.closest(".note-popover")) {
    close();
  }
});

document.addEventListener("focusin", ({ target }) => {
  if (!target.closest(".note-popover, mark[data-notes]")) popover()?.togglePopover(false);
});
document.addEventListener("toggle", ({ target }) => {
  if (target.matches(".note-popover:not(:popover-open)")) current?.classList.remove("open");
}, true);
addEventListener("scroll", place, true);
addEventListener("resize", place);

// A dismissal replaces the text, and with it the button that had the keyboard.
document.addEventListener("htmx:beforeSwap", ({ detail }) => {
  const hasKeyboard = detail.target.matches(".annotated") && detail.target.contains(document.activeElement);
  resumeAt = hasKeyboard ? Math.max(stops().indexOf(current), 0) : null;
});
document.addEventListener("htmx:afterSettle", () => {
  if (resumeAt === null) return;
  const next = stops()[resumeAt] ?? document.querySelector(".undo button") ?? stops().at(-1);
  resumeAt = null;
  if (document.activeElement === document.body) next?.focus({ preventScroll: true });
});

addEventListener("beforeprint", () => {
  for (const list of document.querySelectorAll("details.note-list")) list.open = true;
});

// Choosing words to comment on: by mouse, by touch, or by the keyboard alone.

const ARROWS = {
  ArrowDown: ["sentences", true], ArrowUp: ["sentences", false],
  ArrowRight: ["words", true], ArrowLeft: ["words", false],
};

/** Whether a key is meant for something else than the comments. */
export function isTyping({ target, defaultPrevented, ctrlKey, metaKey, altKey }) {
  const box = target.closest("textarea, select, input:not([type=radio], [type=checkbox]), dialog, [popover]");
  return Boolean(box) || defaultPrevented || ctrlKey || metaKey || altKey;
}

/** From a correction's note, on the words that it is about. */
function commentOnOpenNote(page, options) {
  const id = page.text.element.querySelector("mark.open").dataset.notes.split(" ").at(-1);
  const span = page.text.spanOf([...page.text.element.querySelectorAll(`mark[data-notes~="${id}"]`)]);
  page.querySelector(".note-popover").togglePopover(false);
  page.composer.open(span, options);
}

export function byPointer(page, signal) {
  const button = page.querySelector("[data-comment-on-selection]");
  const on = (name, handler) => document.addEventListener(name, handler, { signal });
  let byTouch = false, began = false, selected = null;

  on("pointerdown", ({ target, pointerType, button: pressed }) => {
    byTouch = pointerType !== "mouse";
    began = !pressed && page.text.element.contains(target);
    // A finger may only be scrolling, to read on before finishing the comment.
    if (!byTouch && !pressed && began) page.composer.finish();
    // Chromium starts no selection on words that can take the keyboard, as underlined ones can.
    const stop = !byTouch && began && target.closest("mark[tabindex]");
    if (!stop) return;
    stop.removeAttribute("tabindex");
    for (const end of ["pointerup", "pointercancel"]) addEventListener(end, () => { stop.tabIndex = 0; }, { once: true });
  });
  on("mouseup", () => {
    const span = began && !byTouch && page.text.selected();
    if (!span) return;
    began = false;
    getSelection().removeAllRanges();
    page.composer.open(span);
    // The click that ends a drag opens nothing else.
    const swallow = (event) => event.stopPropagation();
    const stop = () => removeEventListener("click", swallow, true);
    addEventListener("click", swallow, true);
    setTimeout(stop);
    // A busy browser handles the next press before its timers.
    addEventListener("pointerdown", stop, { once: true });
  });
  on("click", (event) => {
    const { target, clientX, clientY } = event;
    if (target.closest("[data-comment-on-note]")) return commentOnOpenNote(page, { byTouch });
    if (event.composedPath().some((each) => each.matches?.(".composer, .comment-card, .comment-bar, [data-choose-words]"))) return;
    page.composer.finish();
    // An underlined word opens its correction, and a tap on a selection only ends it.
    if (!page.text.element.contains(target) || target.closest("mark[data-notes]") || page.text.selected()) return;
    const [sentence] = page.text.under(page.text.sentences, clientX, clientY);
    if (sentence) page.composer.open(sentence, { byTouch });
  });

  // A finger adjusts its selection by the handles, so the box waits to be asked for.
  on("selectionchange", () => {
    const span = page.text.selected();
    selected = span ?? selected;
    if (span && (byTouch || !began)) button.hidden = false;
    // Pressing the button ends the selection before the click arrives.
    else setTimeout(() => { button.hidden ||= !page.text.selected(); }, 400);
  });
  button.addEventListener("click", () => {
    button.hidden = true;
    getSelection().removeAllRanges();
    page.composer.open(selected, { byTouch });
  }, { signal });
}

export function byKeyboard(page, signal) {
  const bar = page.querySelector(".choosing");
  const choose = (span) => {
    page.cursor = span;
    bar.querySelector("[aria-live]").textContent = page.text.quote(span);
    page.reveal(span);
    page.paintChosen();
  };
  let last = null;
  const begin = () => {
    const selected = page.text.selected();
    if (selected) return page.composer.open(selected);
    page.composer.finish();
    bar.hidden = false;
    bar.focus({ preventScroll: true });
    const box = last && page.text.range(last).getBoundingClientRect();
    choose(box && box.top >= 0 && box.bottom <= innerHeight ? last : page.text.firstInView());
  };

  page.querySelector("[data-choose-words]").addEventListener("click", begin, { signal });
  bar.addEventListener("blur", () => {
    last = page.cursor;
    page.cursor = null;
    bar.hidden = true;
    page.paintChosen();
  }, { signal });
  bar.addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const [units, forwards] = ARROWS[event.key] ?? [];
    if (units) choose(page.text.stepped(page.cursor, page.text[units], forwards, event.shiftKey));
    else if (["Enter", "m"].includes(event.key)) page.composer.open(page.cursor);
    else if (event.key === "Escape") bar.blur();
    else return;
    event.preventDefault();
  }, { signal });

  document.addEventListener("keydown", (event) => {
    const inNote = event.target.closest(".note-popover") && !event.ctrlKey && !event.metaKey && !event.altKey;
    if (inNote && event.key === "m") commentOnOpenNote(page);
    else if (isTyping(event)) return;
    else if (event.key === "m") begin();
    else if (event.key === "n" || event.key === "p") page.goToCard(event.key === "n" ? 1 : -1);
    else return;
    event.preventDefault();
  }, { signal });
}

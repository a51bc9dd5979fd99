// A list of saved comments under a text box, which a few letters narrow down.

const MOST_OFFERED = 6;
const MARGIN = 8;

const plain = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
const wordsOf = (text) => plain(text).match(/[\p{L}\p{N}]+/gu) ?? [];
// These scripts have no spaces, so a word can start anywhere.
const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]/u;

/** The bank comes with the most used first. With nothing typed, those are listed in the order that
 * they were saved, so that their numbers seldom change. */
export function matching(bank, typed) {
  if (!typed.trim()) return bank.slice(0, MOST_OFFERED).sort((a, b) => a.id - b.id);
  const sought = wordsOf(typed);
  const has = (saved) => {
    const words = wordsOf(`${saved.text} ${saved.criterion}`);
    return sought.every((part) => words.some((word) => (UNSPACED.test(part) ? word.includes(part) : word.startsWith(part))));
  };
  const opens = (saved) => plain(saved.text).startsWith(plain(typed.trim()));
  return sought.length ? bank.filter(has).sort((a, b) => opens(b) - opens(a)).slice(0, MOST_OFFERED) : [];
}

export function make(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children.filter(Boolean));
  return element;
}

/** Below `box` (a rectangle of the screen) if there is room, and otherwise above it. */
export function placeBy(popover, box) {
  const top = visualViewport.offsetTop, bottom = top + visualViewport.height;
  const height = popover.offsetHeight;
  const within = (at, least, most) => `${Math.max(least, Math.min(at, most))}px`;
  const below = bottom - box.bottom >= Math.min(height + 2 * MARGIN, box.top - top);
  popover.style.top = within(below ? box.bottom + MARGIN : box.top - height - MARGIN, top + MARGIN, bottom - height - MARGIN);
  popover.style.left = within(box.left, MARGIN, document.body.clientWidth - popover.offsetWidth - MARGIN);
}

export class Choices {
  offered = [];
  #at = -1;

  constructor(list, take) {
    this.list = list;
    // The text box keeps the keyboard.
    list.addEventListener("mousedown", (event) => event.preventDefault());
    list.addEventListener("click", ({ target }) => {
      const option = target.closest("[role=option]");
      if (option) take(this.offered[[...list.children].indexOf(option)]);
    });
  }

  get chosen() { return this.offered[this.#at]; }

  show(box, offered, numbered = false) {
    this.box = box;
    this.offered = offered;
    this.list.replaceChildren(...offered.map((saved, at) => make(
      "li", { role: "option", id: `${this.list.id}-${at}` },
      numbered && make("kbd", { textContent: at + 1 }),
      make("span", { textContent: saved.text, dir: "auto" }),
      saved.criterion && make("small", { textContent: saved.criterion }),
    )));
    this.list.hidden = !offered.length;
    box.setAttribute("aria-autocomplete", "list");
    box.setAttribute("aria-controls", this.list.id);
    this.#choose(-1);
  }

  /** Whether the key was for this list. Within typed lines, the arrows still move the caret. */
  moved(event) {
    const atEnd = !this.box.value.slice(this.box.selectionEnd).trim();
    if (event.key === "ArrowDown" && this.offered.length && atEnd) this.#choose((this.#at + 1) % this.offered.length);
    else if (event.key === "ArrowUp" && this.chosen) this.#choose(this.#at - 1);
    else return false;
    event.preventDefault();
    return true;
  }

  #choose(at) {
    this.#at = at;
    [...this.list.children].forEach((option, index) => { option.ariaSelected = index === at; });
    if (this.chosen) this.box.setAttribute("aria-activedescendant", this.list.children[at].id);
    else this.box.removeAttribute("aria-activedescendant");
  }
}

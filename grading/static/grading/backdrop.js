// Marks in the editor. A text area can hold none, so they are drawn on a copy that lies behind it.

export const element = (tag, properties) => Object.assign(document.createElement(tag), properties);

/** The `start` and `end` in each item's data, in JavaScript's units: the server counts an emoji once. */
export function spansOf(items, text) {
  const units = [0];
  for (const character of text) units.push(units.at(-1) + character.length);
  return items.map(({ dataset }) => ({ start: units[dataset.start], end: units[dataset.end] }));
}

export class Backdrop {
  constructor(area) {
    this.area = area;
    this.frame = area.closest(".underlined") ?? element("div", { className: "underlined" });
    if (!this.frame.isConnected) {
      area.before(this.frame);
      this.frame.append(area);
    }
    this.copy = element("div", { className: "essay", dir: "auto", inert: true });
    this.frame.prepend(this.copy);
    area.addEventListener("scroll", () => { this.copy.scrollTop = area.scrollTop; });
  }

  /** Each place has a `start`, an `end` and a `className`, and is given its `mark`. */
  draw(places) {
    const text = this.area.value;
    const pieces = document.createDocumentFragment();
    let position = 0;
    for (const place of [...places].sort((one, other) => one.start - other.start)) {
      const start = Math.max(place.start, position);
      place.mark = element("mark", { className: place.className, textContent: text.slice(start, place.end) });
      pieces.append(text.slice(position, start), place.mark);
      position = Math.max(place.end, start);
    }
    // A last line that is empty takes room in a text area, and must here too.
    this.copy.replaceChildren(pieces, `${text.slice(position)}\n`);
    this.copy.scrollTop = this.area.scrollTop;
  }

  /** Scrolls to a place that has been drawn. */
  reveal({ mark }) {
    this.area.scrollTop = mark.offsetTop - this.area.clientHeight / 3;
  }

  /** Calls `redraw` whenever the text has changed, and `moved` whenever the caret may have. */
  watch(redraw, moved) {
    let drawn = null;
    const update = (event) => {
      if (this.area.value !== drawn) redraw(drawn = this.area.value);
      moved(event);
    };
    // A click, since choosing between two drafts changes the text without any typing.
    for (const name of ["input", "click", "keyup"]) this.area.form.addEventListener(name, update);
    update();
  }
}

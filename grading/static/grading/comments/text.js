// The essay's words on the page. A place is counted as the server counts it, in code points,
// where the browser counts an emoji as two. A span is `{start, end}`.

const SLACK = 6;

export class EssayText {
  #words = null;

  constructor(element, sentences) {
    this.element = element;
    this.string = element.textContent;
    this.sentences = sentences.map(([start, end]) => ({ start, end }));
    // From a place to its offset in the browser's units, and back.
    this.units = [0];
    this.places = [0];
    for (const character of this.string) {
      const next = this.units.push(this.units.at(-1) + character.length) - 1;
      for (let unit = 0; unit < character.length; unit++) this.places.push(next);
    }
    this.nodes = [];
    const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
    for (let from = 0; walker.nextNode(); from += walker.currentNode.length) {
      this.nodes.push({ node: walker.currentNode, from });
    }
  }

  get words() {
    this.#words ??= [...new Intl.Segmenter(undefined, { granularity: "word" }).segment(this.string)]
      .filter((each) => each.isWordLike || /\p{Extended_Pictographic}/u.test(each.segment))
      .map(({ index, segment }) => ({ start: this.places[index], end: this.places[index + segment.length] }));
    return this.#words;
  }

  quote({ start, end }) { return this.string.slice(this.units[start], this.units[end]); }

  range({ start, end }) {
    const point = (place) => {
      const unit = this.units[place] ?? this.string.length;
      const { node, from } = this.nodes.findLast((each) => each.from <= unit);
      return [node, unit - from];
    };
    const range = new Range();
    range.setStart(...point(start));
    range.setEnd(...point(end));
    return range;
  }

  /** What is selected of the essay, without the space around it. */
  selected() {
    const selection = getSelection();
    const range = selection.rangeCount && selection.getRangeAt(0);
    if (!range || range.collapsed || !range.intersectsNode(this.element)) return null;
    const start = this.#placeOf(range.startContainer, range.startOffset);
    const end = this.#placeOf(range.endContainer, range.endOffset);
    const words = this.quote({ start, end });
    if (!words.trim()) return null;
    return {
      start: start + words.length - words.trimStart().length,
      end: end - words.length + words.trimEnd().length,
    };
  }

  /** From the first of these elements of the text to the last. */
  spanOf(elements) {
    const last = elements.at(-1);
    return { start: this.#placeOf(elements[0], 0), end: this.#placeOf(last, last.childNodes.length) };
  }

  /** Those of these spans that lie under a point of the screen. */
  under(spans, x, y) {
    const covers = (box) => x >= box.left && x <= box.right && y >= box.top - SLACK && y <= box.bottom + SLACK;
    return spans.filter((span) => [...this.range(span).getClientRects()].some(covers));
  }

  firstInView() {
    const top = Math.max(this.element.closest(".essay-pane")?.getBoundingClientRect().top ?? 0, 0);
    return this.sentences.find((each) => this.range(each).getBoundingClientRect().top >= top) ?? this.sentences.at(-1);
  }

  /** The next or last of `units` (words or sentences), or the span grown or shrunk by one. */
  stepped(span, units, forwards, extending) {
    if (extending) {
      const to = forwards
        ? units.find((unit) => unit.end > span.end)
        : units.findLast((unit) => unit.end < span.end && unit.end > span.start);
      return to ? { start: span.start, end: to.end } : span;
    }
    const inside = (unit) => unit.start >= span.start && unit.end <= span.end;
    const several = units.filter(inside).length > 1;
    const to = forwards
      ? units.find((unit) => (several ? inside(unit) : unit.start > span.start))
      : units.findLast((unit) => (several ? inside(unit) : unit.start < span.start));
    return to ?? span;
  }

  /** Colours spans without touching the marks that are already in the text. */
  paint(name, spans, priority = 0) {
    if (!CSS.highlights) return;
    const highlight = new Highlight(...spans.map((span) => this.range(span)));
    highlight.priority = priority;
    CSS.highlights.set(name, highlight);
  }

  #placeOf(node, offset) {
    const before = new Range();
    before.selectNodeContents(this.element);
    const side = before.comparePoint(node, offset);
    if (side <= 0) side ? before.collapse(true) : before.setEnd(node, offset);
    return this.places[before.toString().length];
  }
}

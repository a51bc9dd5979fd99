// Comments that the server suggests from earlier ones. They are asked for once the essay is on
// screen, and are only cards in the margin until someone takes one.

import { make } from "./choices.js";
import { quoteOf } from "./margin.js";
import { newKey } from "./outbox.js";
import { isTyping } from "./selecting.js";

// A key that comes sooner after a card became the next one was not meant for it.
const SEEN_MS = 300;
const FEW_LETTERS = 20;

const overlap = (a, b) => a.start < b.end && b.start < a.end;

export class Suggestions {
  #offered = [];
  /** The card that the keys act on, and since when. */
  #next = null;
  #since = 0;

  constructor(page, signal) {
    this.page = page;
    const on = (target, name, handler, capture = false) => target.addEventListener(name, handler, { signal, capture });
    on(document, "keydown", (event) => this.#pressed(event));
    for (const name of ["scroll", "resize", "focusin"]) on(window, name, () => this.point(), true);
    on(page.outbox, "answer", () => this.#dropNeedless(signal));
    requestAnimationFrame(() => setTimeout(() => this.#ask(signal)));
  }

  /** Those that are still open, though the server may not yet know of the others. */
  get open() {
    const { comments, outbox, state } = this.page;
    const dismissed = outbox.waiting().filter(({ essay, fields }) => essay === state.essay && fields.dismiss && !fields.remove);
    const settled = [...comments, ...dismissed.map((change) => change.fields)];
    const same = (a, b) => a.key === b.key || (overlap(a, b) && (a.text === b.text || (a.saved && a.saved === b.saved)));
    return this.#offered.filter((each) => !each.dismissed && !settled.some((other) => same(each, other)));
  }

  cards() {
    return this.open.map((suggestion) => {
      const button = (words, key, className, onclick) => make(
        "button", { type: "button", className: `small ${className}`, ariaKeyShortcuts: key, onclick },
        words, make("kbd", { textContent: key, ariaHidden: "true" }),
      );
      const body = make(
        "button", { type: "button", className: "comment-body", title: "Reword it before adding it", onclick: () => this.#reword(suggestion) },
        make("small", { textContent: "Suggested" }),
        quoteInContext(this.page, suggestion),
        make("span", { textContent: suggestion.text, dir: "auto" }),
      );
      const choices = make(
        "div", { className: "suggestion-choices" },
        button("Add", "Y", "", () => this.#take(suggestion)),
        button("Dismiss", "X", "quiet", () => this.#dismiss(suggestion)),
      );
      const item = make("li", { className: "comment-card suggestion", span: suggestion }, body, choices);
      item.dataset.key = suggestion.key;
      return item;
    });
  }

  /** The next is the one that has the keyboard, or else the first that can be seen. */
  point() {
    const cards = this.#cards, seen = cards.filter(isInSight);
    const next = seen.find((card) => card.matches(":focus-within")) ?? seen[0];
    if (next?.span !== this.#next) this.#since = performance.now();
    this.#next = next?.span;
    for (const card of cards) card.classList.toggle("next", card === next);
    this.page.text.paint("suggested", cards.map((card) => card.span));
    this.page.text.paint("next-suggested", next ? [next.span] : []);
  }

  get #cards() { return [...this.page.list.querySelectorAll(".suggestion")]; }

  /** Marking goes on as well without them, so a failure is not reported. */
  #fetch(signal) {
    return fetch(this.page.state.suggestions, { signal }).then((response) => response.json()).catch(() => null);
  }

  /** Once the thesis has its comment, no other sentence should be offered it. */
  async #dropNeedless(signal) {
    const usedElsewhere = this.open.filter((each) => this.page.comments.some((comment) => comment.text === each.text));
    const answer = usedElsewhere.length && await this.#fetch(signal);
    if (!answer || signal.aborted) return;
    const stands = (each) => answer.suggestions.some((other) => other.text === each.text && overlap(other, each));
    this.#offered = this.#offered.filter((each) => !usedElsewhere.includes(each) || stands(each));
    this.page.draw();
  }

  async #ask(signal) {
    const { page } = this;
    const answer = await this.#fetch(signal);
    if (!answer?.suggestions.length || signal.aborted) return;
    // Names may have been hidden or shown since the page was drawn, which moves its words.
    const inPlace = answer.suggestions.filter((each) => page.text.quote(each) === each.quote);
    this.#offered = inPlace.map((each) => ({ ...each, key: newKey() }));
    page.draw();
    const count = this.open.length;
    if (count) page.say(`Suggested comments: ${count}. N goes to the next, Y adds it and X dismisses it.`);
  }

  #pressed(event) {
    const key = event.key?.toLowerCase();
    if (!["y", "x"].includes(key) || isTyping(event) || !this.#cards.length) return;
    event.preventDefault();
    if (event.repeat || this.page.closest("[aria-busy]")) return;
    this.point();
    if (!this.#next) return this.#bringIntoSight();
    if (performance.now() - this.#since < SEEN_MS) return;
    if (key === "y") this.#take(this.#next);
    else this.#dismiss(this.#next);
  }

  #bringIntoSight() {
    const cards = this.#cards;
    const card = cards.find((each) => each.getBoundingClientRect().bottom > innerHeight / 2) ?? cards[0];
    card.scrollIntoView({ block: "center" });
    this.point();
    if (this.#next) this.page.say(`Suggested on “${this.#next.quote}”: ${this.#next.text}`);
  }

  #take(suggestion) {
    const { start, end, text, saved } = suggestion;
    this.#keepingKeyboard(() => this.page.write({ start, end, text, saved }));
  }

  #reword(suggestion) {
    const { key, start, end, text, saved } = suggestion;
    this.page.reveal(suggestion);
    this.page.composer.open({ start, end, saved, offered: { key, text } }, { typed: text });
  }

  #dismiss(suggestion) {
    const { key, start, end, quote, text, saved } = suggestion;
    const send = (dismissed) => {
      suggestion.dismissed = dismissed;
      this.page.send({ key, dismiss: "on", remove: dismissed ? "" : "on", start, end, quote, text, saved: saved ?? "" });
    };
    this.#keepingKeyboard(() => send(true));
    this.page.offerUndo("Suggestion dismissed.", () => send(false));
  }

  /** Its card is about to go. The keyboard returns to the essay, where Enter saves the grade. */
  #keepingKeyboard(act) {
    if (this.page.list.contains(document.activeElement)) this.page.takeKeyboardBack();
    act();
  }
}

/** A word alone is too little to judge by, where the card is not beside it. */
function quoteInContext(page, span) {
  if (span.end - span.start > FEW_LETTERS) return quoteOf(page, span);
  const { text } = page;
  const start = text.words.findLast((word) => word.end <= span.start)?.start ?? span.start;
  const end = text.words.filter((word) => word.start >= span.end).slice(0, 2).at(-1)?.end ?? span.end;
  const words = make("b", { textContent: text.quote(span) });
  return make("q", { dir: "auto" }, text.quote({ start, end: span.start }), words, text.quote({ start: span.end, end }));
}

/** Whether the comment's own words are on the screen, with nothing over them. */
function isInSight(card) {
  const { left, right, top, bottom } = card.querySelector(".comment-body > span").getBoundingClientRect();
  // Of a very long comment, its start is enough.
  const heights = [top + 2, Math.min(bottom - 2, top + innerHeight / 4)];
  return heights.every((y) => card.contains(document.elementFromPoint((left + right) / 2, y)));
}

// <essay-comments> holds an essay, and lets staff comment on its words. It fires "comments:drawn"
// once its cards are made, when a listener may add more to `list`, each with a `span`.

import { make } from "./choices.js";
import { complete } from "./completing.js";
import { Composer } from "./composer.js";
import { align, card } from "./margin.js";
import { newKey, Outbox } from "./outbox.js";
import { byKeyboard, byPointer } from "./selecting.js";
import { Suggestions } from "./suggestions.js";
import { EssayText } from "./text.js";

const UNDO_MS = 10_000;
const TROUBLE = {
  offline: "The server is out of reach. They are kept in this browser, and go by themselves when it is back.",
  "signed-out": "You have been signed out. They are kept in this browser: sign in again in another tab.",
};

let outbox = null;
// The server's answers. A page may have been fetched ahead of its turn, and be older than they are.
const answers = new Map();
const newest = (...states) => states.filter(Boolean).reduce((a, b) => (b.at > a.at ? b : a));

class EssayComments extends HTMLElement {
  /** The words that the keyboard is on. */
  cursor = null;

  connectedCallback() {
    this.state = JSON.parse(this.querySelector(":scope > script").textContent);
    if (!outbox) {
      outbox = new Outbox(this.state.user);
      outbox.addEventListener("answer", ({ detail }) => answers.set(detail.essay, detail));
    }
    this.outbox = outbox;
    this.list = this.querySelector(".comment-cards");
    this.composer = new Composer(this, this.querySelector(".composer"));
    this.leaving = new AbortController();
    this.suggestions = new Suggestions(this, this.leaving.signal);
    this.#readText();
    this.#listen(this.leaving.signal);
    this.draw();
    outbox.send();
  }

  disconnectedCallback() {
    this.leaving.abort();
    this.watcher.disconnect();
    this.composer.finish();
  }

  /** The saved comments, with the most used first. */
  get bank() {
    const here = [...answers.values()].filter((each) => each.assignment === this.state.assignment);
    return newest(this.state, ...here).bank;
  }

  /** As the server has them, with the changes that are on their way. */
  get comments() {
    const byKey = new Map(this.#stored.comments.map((comment) => [comment.key, comment]));
    for (const { essay, fields, refusal } of outbox.waiting()) {
      if (essay !== this.state.essay || fields.dismiss) continue;
      const criterion = this.bank.find((saved) => saved.id === fields.saved)?.criterion;
      if (fields.remove) byKey.delete(fields.key);
      else byKey.set(fields.key, { criterion, ...byKey.get(fields.key), ...fields, changeable: true, waiting: true, refusal });
    }
    return [...byKey.values()].sort((a, b) => a.start - b.start || a.end - b.end);
  }

  /** Adds a comment, or changes the one with its key. `more` is sent too, such as `{saved: id}`. */
  write({ key = newKey(), start, end, text, saved }, more = null) {
    const before = this.comments.find((each) => each.key === key);
    const was = before && !before.waiting ? before.text : "";
    const keeping = before?.keep ? { keep: before.keep, row: before.row } : null;
    this.send({ key, start, end, quote: this.text.quote({ start, end }), text, was, saved: saved ?? "", ...keeping, ...more });
    this.say(`Comment ${before ? "changed" : "added"}: ${text}`);
  }

  send(fields) {
    const { essay, url, page } = this.state;
    outbox.put({ essay, url, page, fields });
  }

  /** To a screen reader. */
  say(news) { this.querySelector("[data-comment-news]").textContent = news; }

  erase(comment) {
    const next = this.#cardOf(comment.key)?.nextElementSibling?.dataset.key;
    const hadKeyboard = this.list.contains(document.activeElement);
    // A refused change is only given up: the comment beneath it may be someone else's newer one.
    if (comment.refusal) outbox.drop(this.state.essay, comment.key);
    else this.send({ key: comment.key, remove: "on" });
    if (hadKeyboard) this.#focusCard(next);
    this.offerUndo("Comment deleted.", () => this.write(comment));
  }

  offerUndo(message, undo) {
    const bar = this.querySelector(".comment-undo");
    const onclick = () => {
      bar.replaceChildren();
      undo();
    };
    bar.replaceChildren(make("span", { textContent: message }), make("button", { type: "button", className: "quiet small", textContent: "Undo", onclick }));
    clearTimeout(this.undoTimer);
    this.undoTimer = setTimeout(() => bar.matches(":focus-within") || bar.replaceChildren(), UNDO_MS);
  }

  draw() {
    // A card that was replaced while it is being pressed would lose the click.
    if (this.list.matches(":active")) {
      requestAnimationFrame(() => this.isConnected && this.draw());
      return;
    }
    const { comments } = this;
    const focused = this.list.contains(document.activeElement) && document.activeElement.closest("li").dataset.key;
    this.list.replaceChildren(...comments.map((comment) => card(this, comment)), ...this.suggestions.cards());
    this.dispatchEvent(new Event("comments:drawn", { bubbles: true }));
    this.list.append(...[...this.list.children].sort((a, b) => a.span.start - b.span.start));
    this.querySelector(".comment-hint").hidden = this.list.children.length > 0;
    if (focused) this.#focusCard(focused);
    this.text.paint("comment", comments);
    this.paintChosen();
    align(this.list, this.text);
    this.suggestions.point();
    this.#sayWhatIsUnsaved();
    const mayRelease = this.#stored.outdated && !comments.some((comment) => comment.waiting);
    this.querySelector(".comment-outdated")?.toggleAttribute("hidden", !mayRelease);
  }

  paintChosen() {
    const pointedAt = this.list.querySelector("li:hover") ?? this.list.querySelector("li:focus-within");
    const span = this.composer.comment ?? this.cursor ?? pointedAt?.span;
    this.text.paint("chosen", span ? [span] : [], 1);
  }

  /** Scrolls no further than it must to show these words. */
  reveal(span) {
    const words = this.text.range(span).getBoundingClientRect(), own = this.getBoundingClientRect();
    const pointer = this.querySelector(".comment-pointer");
    Object.assign(pointer.style, { top: `${words.top - own.top}px`, height: `${words.height}px` });
    pointer.scrollIntoView({ block: "nearest" });
  }

  goToCard(step) {
    const cards = [...this.list.children], at = cards.findIndex((each) => each.matches(":focus-within"));
    const next = cards.at(at < 0 ? Math.min(step, 0) : (at + step) % cards.length);
    next?.querySelector("button, [tabindex]").focus();
  }

  /** After the composer closes. Focus left on nothing would send Tab back to the top of the page. */
  takeKeyboardBack(opener, key) {
    if (key && opener?.closest(".comment-card")) this.#focusCard(key);
    else (this.closest(".essay-pane") ?? this.closest("[tabindex]"))?.focus({ preventScroll: true });
  }

  get #stored() { return newest(this.state, answers.get(this.state.essay)); }

  #cardOf(key) { return [...this.list.children].find((each) => each.dataset.key === key); }

  #focusCard(key) {
    (this.#cardOf(key)?.querySelector("button, [tabindex]") ?? this.querySelector("[data-choose-words]")).focus({ preventScroll: true });
  }

  #readText() {
    this.text = new EssayText(this.querySelector("#text .essay"), this.state.sentences);
    this.watcher?.disconnect();
    this.watcher = new ResizeObserver(() => requestAnimationFrame(() => {
      if (!this.isConnected) return;
      align(this.list, this.text);
      this.suggestions.point();
    }));
    this.watcher.observe(this.querySelector("#text"));
  }

  #listen(signal) {
    const on = (target, name, handler, capture = false) => target.addEventListener(name, handler, { signal, capture });
    const place = () => this.composer.place();
    on(outbox, "change", () => this.draw());
    on(window, "scroll", place, true);
    on(visualViewport, "resize", place);
    for (const name of ["pointerover", "pointerleave", "focusin", "focusout"]) on(this.list, name, () => this.paintChosen());
    // Dismissing a correction replaces the text.
    on(document, "htmx:afterSwap", () => {
      if (this.text.element.isConnected) return;
      this.#readText();
      this.draw();
    });
    on(document, "focusin", ({ target }) => {
      if (target.matches(":focus-visible") && !target.closest(".composer")) this.composer.finish();
    });
    // No sooner: the rubric takes the keyboard then, which would send a half-typed comment off.
    on(document, "essay:shown", () => requestAnimationFrame(() => this.isConnected && this.composer.resume()));
    on(document, "essay:leaving", ({ detail }) => {
      this.composer.finish();
      // What cannot go now stays in the outbox, and need not hold the next essay up.
      if (!outbox.trouble) detail.waitUntil(outbox.send());
    });
    byPointer(this, signal);
    byKeyboard(this, signal);
    complete(this, signal);
  }

  #sayWhatIsUnsaved() {
    const waiting = outbox.waiting(), refused = waiting.find((change) => change.refusal);
    const count = outbox.trouble ? waiting.filter((change) => !change.refusal).length : 0;
    const notice = this.querySelector(".comment-unsaved"), said = [];
    if (count) {
      said.push(make("strong", { textContent: `Comments not saved yet: ${count}.` }), ` ${TROUBLE[outbox.trouble]}`);
    } else if (refused) {
      said.push(make("strong", { textContent: "A comment was not saved." }), ` ${refused.refusal} `);
      if (refused.essay !== this.state.essay) said.push(make("a", { href: refused.page, textContent: "Open its essay" }));
    }
    // A screen reader would say it again at every retry.
    if (notice.textContent !== make("p", {}, ...said).textContent) notice.replaceChildren(...said);
  }
}

customElements.define("essay-comments", EssayComments);

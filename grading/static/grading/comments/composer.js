// The box in which a comment is typed or picked. What is half typed outlasts a reload.

import { Choices, make, matching, placeBy } from "./choices.js";
import { kept } from "./outbox.js";

export class Composer {
  /** The comment being written: its span and, unless it is new, its key and text.
   * A suggestion that is being reworded has those in `offered`. */
  comment = null;

  constructor(page, form) {
    this.page = page;
    this.form = form;
    this.box = form.elements.text;
    this.draftName = `comment-draft:${page.state.user}:${page.state.essay}`;
    this.choices = new Choices(form.querySelector("[role=listbox]"), (saved) => this.finish(saved));
    form.addEventListener("input", () => this.#changed());
    form.addEventListener("keydown", (event) => this.#pressed(event));
    form.addEventListener("submit", (event) => {
      event.preventDefault();
      this.finish(null, true);
    });
    form.elements.cancel.addEventListener("click", () => this.cancel());
    form.elements.erase.addEventListener("click", () => {
      const { comment } = this;
      this.close();
      page.erase(comment);
    });
    // Opening took the selection away, and someone may only have wanted to copy it.
    form.addEventListener("copy", (event) => {
      if (this.box.selectionStart !== this.box.selectionEnd) return;
      event.clipboardData.setData("text/plain", page.text.quote(this.comment));
      event.preventDefault();
    });
  }

  open(comment, { typed = comment.text ?? "", byTouch = false } = {}) {
    this.finish();
    const { form, page } = this;
    this.comment = comment;
    this.opener = document.activeElement;
    form.reset();
    this.box.value = typed;
    form.querySelector("q").textContent = page.text.quote(comment);
    form.elements.done.textContent = comment.key ? "Save the comment" : "Add the comment";
    form.elements.erase.hidden = !comment.key;
    this.#listOverlapping();
    form.showPopover();
    this.#changed();
    page.paintChosen();
    // A tablet's keyboard would cover the saved comments.
    (byTouch && this.choices.offered.length ? form : this.box).focus({ preventScroll: true });
  }

  resume() {
    const draft = kept.get(this.draftName);
    // On a slow computer, the draft may be the one that has just been begun.
    if (!draft || this.comment) return;
    this.page.reveal(draft.comment);
    this.open(draft.comment, { typed: draft.typed });
  }

  /** Keeps whatever has been written, and closes. A suggestion's own words must be `asked` for. */
  finish(saved = null, asked = false) {
    const { comment } = this;
    if (!comment) return;
    const text = saved?.text ?? this.box.value.trim();
    const { keep, row } = this.form.elements;
    const bank = saved ? { saved: saved.id } : keep.checked ? { keep: "on", row: row?.value ?? "" } : null;
    const before = asked ? comment.text : (comment.offered?.text ?? comment.text);
    if (text && (text !== before || bank || comment.refusal)) this.page.write({ key: comment.offered?.key, ...comment, text }, bank);
    this.close();
  }

  cancel() {
    const { comment } = this, typed = this.box.value;
    this.close();
    if (typed.trim() && typed !== comment.text) this.page.offerUndo("Discarded.", () => this.open(comment, { typed }));
  }

  close() {
    const hadKeyboard = this.form.contains(document.activeElement), { key } = this.comment;
    this.comment = null;
    kept.delete(this.draftName);
    if (hadKeyboard) document.activeElement.blur();
    if (this.form.isConnected) this.form.togglePopover(false);
    if (hadKeyboard) this.page.takeKeyboardBack(this.opener, key);
    this.page.paintChosen();
  }

  place() {
    if (this.comment) placeBy(this.form, this.page.text.range(this.comment).getBoundingClientRect());
  }

  /** Where there is no margin, this is how a comment is reached from its words. */
  #listOverlapping() {
    const { comment, page } = this;
    const others = comment.key ? [] : page.comments.filter((each) => each.start < comment.end && each.end > comment.start);
    this.form.querySelector(".already").replaceChildren(...others.map((each) => make(
      "p", {}, make("span", { textContent: each.text, dir: "auto" }),
      each.changeable && make("button", { type: "button", className: "quiet small", textContent: "Edit", onclick: () => this.open(each) }),
    )));
  }

  #changed() {
    const typed = this.box.value, { comment, page } = this;
    const untouched = typed === (comment.text ?? "");
    if (untouched) kept.delete(this.draftName);
    else kept.set(this.draftName, { comment, typed });
    this.choices.show(this.box, comment.key && untouched ? [] : matching(page.bank, typed), !typed);
    const inBank = page.bank.some((saved) => saved.text === typed.trim());
    this.form.querySelector(".keeping").hidden = !typed.trim() || inBank;
    this.place();
  }

  #pressed(event) {
    if (event.isComposing) return;
    const inBox = [this.box, this.form].includes(event.target);
    const numbered = !this.box.value && /^[1-9]$/.test(event.key) && this.choices.offered[event.key - 1];
    if (event.key === "Escape") {
      event.preventDefault();
      this.cancel();
    } else if (!inBox || this.choices.moved(event)) {
      return;
    } else if (event.key === "Enter" && !event.shiftKey) {
      // With Ctrl, the page goes on to save the grade.
      if (!event.ctrlKey && !event.metaKey) event.preventDefault();
      if (event.altKey) this.form.elements.keep.checked = true;
      this.finish(this.choices.chosen, true);
    } else if (numbered && !event.ctrlKey && !event.metaKey && !event.altKey) {
      event.preventDefault();
      this.finish(numbered);
    }
  }
}

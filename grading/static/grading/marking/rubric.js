// Filling in the rubric: which row is next, what a key or a click gives it, and the running total.

import { asTyped, Criterion } from "./criterion.js";
import { ask } from "./turning.js";

// Within this time, 1 and then 0 is a 10.
const TYPING_PAUSE_MS = 1000;

export class Rubric {
  constructor(form) {
    this.form = form;
    this.rows = [...form.querySelectorAll(".criterion")].map((element) => new Criterion(element));
    this.current = null;
    // The row that was last given a grade, and the keys that did it.
    this.last = null;
    this.totalled = this.grades();
    form.addEventListener("input", (event) => this.changed(event));
    form.addEventListener("click", (event) => this.clicked(event));
    form.addEventListener("focusin", ({ target }) => this.point(this.rowOf(target) ?? this.current));
    this.point(this.rows[0]);
    this.draw();
  }

  rowOf(element) {
    return this.rows.find((row) => row.element.contains(element));
  }

  beside(row, by) {
    return this.rows[this.rows.indexOf(row) + by] ?? row;
  }

  point(row) {
    this.current = row;
    for (const one of this.rows) one.element.classList.toggle("current", one === row);
  }

  /** The row itself takes the keyboard: in its box, a letter would be typed and not obeyed. */
  goTo(row, options) {
    this.last = null;
    this.point(row);
    row?.element.focus(options);
  }

  advance(row, typed = "") {
    this.goTo(this.beside(row, 1));
    this.last = { row, typed, at: performance.now() };
  }

  /** Returns whether the key was a grade, or a part of one. */
  type(key) {
    const { row: before, typed, at } = this.last ?? {};
    const goesOn = "+-*.".includes(key) || performance.now() - at < TYPING_PAUSE_MS;
    const amends = typed && goesOn && before.startsAGrade(typed + key);
    const [row, keys] = amends ? [before, typed + key] : [this.current, key];
    if (!row?.startsAGrade(keys)) return false;
    if (row.box) {
      row.value = keys;
      if (row.isWhole(keys)) this.advance(row);
      else row.box.focus();
    } else {
      row.chooseByKeys(keys);
      this.advance(row, keys);
    }
    document.getElementById("announcer").textContent = `${row.title}: ${row.value}`;
    return true;
  }

  clear() {
    const row = this.current.value ? this.current : this.beside(this.current, -1);
    row.value = "";
    this.goTo(row);
  }

  /** On the row that was just graded, as the pointer has by then moved on. */
  writeComment() {
    const comment = (this.last?.row ?? this.current)?.comment;
    if (comment) comment.open = true;
    (comment?.querySelector("textarea") ?? this.form.elements.comment).focus();
  }

  leaveComment(area) {
    const row = this.rowOf(area);
    if (row && !area.value) row.comment.open = false;
    this.goTo(row?.value ? this.beside(row, 1) : this.current);
  }

  /** Returns the rows that must still have a grade, and goes to the first. */
  pointOutMissing() {
    const missing = this.rows.filter((row) => row.isMissing);
    for (const row of missing) row.element.classList.add("missing");
    if (missing.length) this.goTo(missing[0]);
    return missing;
  }

  clicked(event) {
    const row = this.rowOf(event.target);
    const band = event.target.closest("[data-covers]");
    if (band) row.value = row.suggestion && band.matches(".suggested") ? row.suggestion : band.value;
    // An arrow key also clicks a radio button, but with no `detail`, and should stay in its row.
    if (band || (event.target.type === "radio" && event.detail)) {
      this.point(this.beside(row, 1));
      this.last = { row, typed: "" };
      if (!band || event.detail) this.current.element.focus({ preventScroll: true });
    } else if (event.target.closest(".row-comment > summary") && !row.comment.open) {
      event.preventDefault();
      row.comment.open = true;
      row.comment.querySelector("textarea").focus();
    }
  }

  changed({ target, inputType }) {
    const row = this.rowOf(target);
    if (row?.box === target && inputType === "insertText" && row.isWhole(asTyped(target.value))) this.advance(row);
    this.draw();
    this.retotal();
  }

  draw() {
    for (const row of this.rows) row.draw();
    const accepts = this.rows.some((row) => row.suggestion && !row.value);
    this.form.querySelector("#save span").textContent = `${accepts ? "Accept" : "Save"} and next`;
  }

  grades() {
    return new URLSearchParams(this.rows.map((row) => [row.name, row.grade])).toString();
  }

  async retotal() {
    const grades = this.grades();
    if (!this.form.dataset.total || grades === this.totalled) return;
    this.totalled = grades;
    const total = this.form.querySelector(".total");
    total.setAttribute("aria-busy", "true");
    const reply = await ask(`${this.form.dataset.total}?${grades}`).catch(() => null);
    if (grades !== this.totalled) return;
    total.removeAttribute("aria-busy");
    if (reply) {
      total.innerHTML = reply.html;
    } else {
      total.textContent = "No total while offline";
      this.totalled = null;
    }
  }
}

// One row of the rubric, whether its grade is chosen among buttons or typed in a box.

export const asTyped = (text) => text.trim().toLowerCase().replace(/[−–]/, "-").replace(",", ".");

export class Criterion {
  constructor(element) {
    this.element = element;
    this.name = element.dataset.name;
    this.title = element.querySelector("legend").textContent;
    this.radios = [...element.querySelectorAll("[type=radio]")];
    this.box = element.querySelector("[data-labels]");
    this.bands = [...element.querySelectorAll("[data-covers]")];
    this.comment = element.querySelector(".row-comment");
    this.keys = this.box ? JSON.parse(this.box.dataset.labels) : this.radios.map((one) => one.dataset.keys);
  }

  get suggestion() {
    return this.element.querySelector("[data-suggestion]:enabled")?.value ?? "";
  }

  get value() {
    return this.box ? this.box.value.trim() : this.radios.find((radio) => radio.checked)?.value ?? "";
  }

  set value(label) {
    if (this.box) this.box.value = label;
    for (const radio of this.radios) radio.checked = radio.value === label;
    this.element.dispatchEvent(new Event("input", { bubbles: true }));
  }

  /** What saving now would give it. */
  get grade() {
    return this.value || this.suggestion;
  }

  get isMissing() {
    return "required" in this.element.dataset && !this.grade;
  }

  startsAGrade(typed) {
    return this.keys.some((keys) => keys.startsWith(typed));
  }

  /** Whether more keys could not make another grade of it, as they can make 10 of 1. */
  isWhole(typed) {
    return this.keys.includes(typed) && !this.keys.some((keys) => keys !== typed && keys.startsWith(typed));
  }

  chooseByKeys(typed) {
    const exact = this.keys.indexOf(typed);
    this.value = this.radios[exact < 0 ? this.keys.findIndex((keys) => keys.startsWith(typed)) : exact].value;
  }

  draw() {
    this.element.classList.toggle("given", Boolean(this.value));
    if (this.grade) this.element.classList.remove("missing");
    for (const band of this.bands) {
      const covers = JSON.parse(band.dataset.covers).map(asTyped);
      band.setAttribute("aria-pressed", covers.includes(asTyped(this.value)));
    }
    const level = this.element.querySelector(this.value ? ".level-button:is(:has(:checked), [aria-pressed=true])" : ".level-button.suggested");
    this.element.querySelector(".level-buttons")?.setAttribute("data-description", level?.querySelector(".description")?.textContent.trim() ?? "");
    const written = Boolean(this.comment?.querySelector("textarea").value);
    this.comment?.classList.toggle("written", written);
    if (written) this.comment.open = true;
  }
}

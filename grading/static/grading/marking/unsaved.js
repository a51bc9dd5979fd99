// A grade that is not saved yet is kept in this browser, through a reload or a lost connection.
// kept_work.js says for how long.

const PREFIX = "unsaved grade ";

/** Storage may be full, or turned off. */
function inStorage(use) {
  try {
    return use(localStorage);
  } catch {
    return null;
  }
}

export class Unsaved {
  constructor(form, rubric) {
    this.form = form;
    this.key = PREFIX + form.dataset.draft;
    this.rows = rubric.rows;
    this.areas = [...form.querySelectorAll("textarea[name]")];
    // Each has a name, and a value to read and to set.
    this.fields = [...this.rows, ...this.areas];
    // A form that came back refused has nothing in it that is saved.
    this.saved = "refused" in form.dataset ? null : this.values();
    this.lastSeen = form.elements.last_seen.value;
    this.notice = form.querySelector("#restored");
    // There is work that leaving the page would lose.
    this.atRisk = false;

    if (this.saved) this.restore();
    else this.keep();
    form.addEventListener("input", () => this.keep());
    this.notice.querySelector("button").addEventListener("click", () => {
      this.fill(this.saved, this.lastSeen);
      this.notice.hidden = true;
      rubric.goTo(rubric.rows[0]);
    });
  }

  values() {
    return Object.fromEntries(this.fields.map((field) => [field.name, field.value]));
  }

  isSaved(values) {
    return this.saved && Object.entries(this.saved).every(([name, value]) => value.trim() === values[name].trim());
  }

  keep() {
    const values = this.values();
    if (this.isSaved(values)) return this.forget();
    const { last_seen: lastSeen, scales } = this.form.elements;
    const copy = JSON.stringify({ values, lastSeen: lastSeen.value, scales: scales.value, at: Date.now() });
    this.atRisk = !inStorage((storage) => storage.setItem(this.key, copy) ?? true);
  }

  forget() {
    this.atRisk = false;
    inStorage((storage) => storage.removeItem(this.key));
  }

  restore() {
    const copy = inStorage((storage) => JSON.parse(storage.getItem(this.key)));
    if (!copy) return;
    const values = { ...this.saved };
    // A grade means nothing on another scale, but words still do.
    const grades = copy.scales === this.form.elements.scales.value ? this.rows : [];
    // A blank row may have been saved with its suggestion, though no answer came back.
    for (const { name } of grades) values[name] = copy.values[name] || values[name];
    for (const { name } of this.areas) values[name] = copy.values[name] ?? values[name];
    if (this.isSaved(values)) return this.forget();
    // With its own `lastSeen`, saving it warns of any grade that was given since.
    this.fill(values, copy.lastSeen);
    this.notice.hidden = false;
  }

  fill(values, lastSeen) {
    this.form.elements.last_seen.value = lastSeen;
    for (const field of this.fields) field.value = values[field.name];
    this.form.dispatchEvent(new Event("input"));
  }
}

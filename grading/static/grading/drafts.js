// Keeps a draft safe: on the server when it can be reached, and in this browser until then.

const PAUSE_MS = 800;
const LONGEST_WAIT_MS = 5000;
const TIME_OUT_MS = 15000;
// Browsers refuse a request of 64 KiB or more that is to outlive its page.
const KEEPALIVE_BYTES = 60000;

const windowOf = (revision) => revision.split(":")[0];

/** `report` hears "saving", "saved", "offline", "signed-out" or "conflict". */
export class DraftKeeper {
  constructor(form, report) {
    this.form = form;
    this.report = report;
    this.area = form.elements.text;
    this.key = `gradeserver-draft ${form.dataset.saveUrl} ${form.elements.writer.value}`;
    this.window = crypto.getRandomValues(new BigUint64Array(1))[0].toString(36);
    this.edits = 0;
    this.unsaved = false;
    this.keptHere = true;
    // A version of the text that is not in the editor, until the writer chooses between the two.
    this.rival = null;
  }

  /** Bring back what an earlier visit could not send. */
  restore() {
    const kept = this.inStorage((storage) => JSON.parse(storage.getItem(this.key)));
    if (!kept) return;
    if (kept.text === this.area.value) return this.forget();
    const base = this.form.elements.base.value;
    const onServer = { text: this.area.value, revision: base };
    this.area.value = kept.text;
    if (kept.base === base || kept.window === windowOf(base)) this.changed();
    else this.meet(onServer);
  }

  changed() {
    this.edits += 1;
    this.unsaved = true;
    const base = this.rival ? null : this.form.elements.base.value;
    const copy = JSON.stringify({ text: this.area.value, base, window: base && this.window });
    this.keptHere = this.inStorage((storage) => storage.setItem(this.key, copy) ?? true);
    if (this.rival) return;
    this.report("saving");
    clearTimeout(this.pause);
    this.pause = setTimeout(() => this.save(), PAUSE_MS);
    this.deadline ??= setTimeout(() => this.save(), LONGEST_WAIT_MS);
  }

  /** Send the text if the server lacks it, and say how that went. */
  async save() {
    clearTimeout(this.pause);
    clearTimeout(this.deadline);
    this.deadline = null;
    if (this.rival) return "conflict";
    if (!this.unsaved) return "saved";
    const edit = this.edits;
    const revision = `${this.window}:${edit}`;
    const answer = await this.send(revision);
    if (answer.state === "conflict") {
      this.meet(answer);
    } else if (answer.state !== "saved") {
      this.deadline ??= setTimeout(() => this.save(), LONGEST_WAIT_MS);
      this.report(answer.state);
    } else if (edit === this.edits) {
      this.form.elements.base.value = revision;
      this.unsaved = false;
      this.forget();
      this.report("saved");
    }
    return answer.state;
  }

  /** Settle a conflict for the text in the editor, or for the other version. */
  choose(keepMine) {
    if (!keepMine) this.area.value = this.rival.text;
    this.form.elements.base.value = this.rival.revision;
    this.rival = null;
    this.changed();
  }

  meet(rival) {
    this.rival = rival;
    this.report("conflict");
  }

  async send(revision) {
    const { base, writer, csrfmiddlewaretoken } = this.form.elements;
    const body = new URLSearchParams({
      text: this.area.value, base: base.value, writer: writer.value, revision,
    });
    try {
      const response = await fetch(this.form.dataset.saveUrl, {
        method: "POST",
        body,
        headers: { "X-CSRFToken": refreshToken(csrfmiddlewaretoken) },
        redirect: "manual",
        keepalive: body.toString().length < KEEPALIVE_BYTES,
        signal: AbortSignal.timeout(TIME_OUT_MS),
      });
      if (response.ok) return { state: "saved" };
      if (response.status === 409) return { state: "conflict", ...(await response.json()) };
      const signedOut = response.type === "opaqueredirect" || response.status === 403;
      return { state: signedOut ? "signed-out" : "offline" };
    } catch {
      return { state: "offline" };
    }
  }

  forget() {
    this.inStorage((storage) => storage.removeItem(this.key));
  }

  /** Storage may be full, or turned off. */
  inStorage(use) {
    try {
      return use(localStorage);
    } catch {
      return null;
    }
  }
}

/** Signing in again, perhaps in another tab, changes the token that this page was served with. */
export function refreshToken(input) {
  input.value = document.cookie.match(/(?:^|; )csrftoken=([^;]+)/)?.[1] ?? input.value;
  return input.value;
}

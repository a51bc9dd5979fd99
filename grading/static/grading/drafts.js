// Keeps a draft safe: on the server when it can be reached, and in this browser until then.

const PAUSE_MS = 800;
const LONGEST_WAIT_MS = 5000;
const TIME_OUT_MS = 15000;
// Browsers refuse a request of 64 KiB or more that is to outlive its page.
const KEEPALIVE_BYTES = 60000;
const TROUBLES = { 403: "signed-out", 404: "gone", 409: "conflict", 422: "refused", 507: "full" };
// Waiting cures none of these.
const FINAL = ["conflict", "gone", "refused"];

const windowOf = (revision) => revision.split(":")[0];

/** `report` hears "saving", "saved", "offline" or one of TROUBLES, and the server's answer. */
export class DraftKeeper {
  constructor(form, report) {
    this.form = form;
    this.report = report;
    this.area = form.elements.text;
    this.window = crypto.getRandomValues(new BigUint64Array(1))[0].toString(36);
    // Each window has a copy of its own, so that none writes over another's.
    this.draftKey = `gradeserver-draft ${form.dataset.saveUrl} ${form.elements.writer.value}`;
    this.key = `${this.draftKey} ${this.window}`;
    this.edits = 0;
    this.unsaved = false;
    this.keptHere = true;
    // The writer pressed Submit, and the essay did not go.
    this.submitFailed = false;
    // Versions that are not in the editor, until the writer has chosen: the server's has a
    // `revision`, and another window's has a `key`.
    this.rivals = [];
  }

  get rival() {
    return this.rivals[0];
  }

  /** Bring back what earlier visits could not send. */
  restore() {
    const [newest] = this.otherCopies();
    if (!newest) return;
    const base = this.form.elements.base.value;
    const follows = newest.base === base || newest.window === windowOf(base);
    if (!follows) this.rivals.push({ text: this.area.value, revision: base });
    this.area.value = newest.text;
    this.submitFailed = Boolean(newest.submitFailed);
    this.changed();
    if (this.keptHere) this.forget(newest.key);
    this.meetOtherCopies();
  }

  /** Offer what other windows could not send. Returns whether there is a choice to make. */
  meetOtherCopies() {
    for (const copy of this.otherCopies()) {
      if (this.rivals.some((rival) => rival.key && rival.text === copy.text)) this.forget(copy.key);
      else this.rivals.push(copy);
    }
    if (this.rival) this.report("conflict");
    return Boolean(this.rival);
  }

  /** Newest first. Those that say what the editor does are dropped. */
  otherCopies() {
    const isOther = (key) => key !== this.key && `${key} `.startsWith(`${this.draftKey} `);
    const copies = this.inStorage((storage) =>
      Object.keys(storage).filter(isOther).map((key) => ({ ...JSON.parse(storage[key]), key })),
    ) ?? [];
    const isSame = (copy) => copy.text === this.area.value;
    if (this.keptHere) copies.filter(isSame).forEach((copy) => this.forget(copy.key));
    return copies.filter((copy) => !isSame(copy)).sort((one, other) => other.at - one.at);
  }

  changed() {
    this.edits += 1;
    this.unsaved = true;
    this.keepHere();
    if (this.rival) return;
    this.report("saving");
    clearTimeout(this.pause);
    this.pause = setTimeout(() => this.save(), PAUSE_MS);
    this.deadline ??= setTimeout(() => this.save(), LONGEST_WAIT_MS);
  }

  keepHere() {
    const disputed = this.rivals.some((rival) => rival.revision);
    const base = disputed ? null : this.form.elements.base.value;
    const copy = JSON.stringify({
      text: this.area.value,
      base,
      window: base && this.window,
      at: Date.now(),
      submitFailed: this.submitFailed,
    });
    this.keptHere = this.inStorage((storage) => storage.setItem(this.key, copy) ?? true);
  }

  /** Send the text if the server lacks it, and say how that went. */
  async save() {
    clearTimeout(this.pause);
    clearTimeout(this.deadline);
    this.deadline = null;
    // Another window may have taken this one's copy over.
    if (this.unsaved) this.keepHere();
    if (this.rival) return "conflict";
    if (!this.unsaved) return "saved";
    const edit = this.edits;
    const revision = `${this.window}:${edit}`;
    const answer = await this.send(revision);
    if (answer.state === "conflict") {
      this.meet(answer);
    } else if (answer.state !== "saved") {
      if (!FINAL.includes(answer.state)) {
        this.deadline ??= setTimeout(() => this.save(), LONGEST_WAIT_MS);
      }
      this.report(answer.state, answer);
    } else if (edit === this.edits) {
      this.form.elements.base.value = revision;
      this.unsaved = false;
      this.forget(this.key);
      this.report("saved", answer);
    }
    return answer.state;
  }

  /** Save as a submission is about to go. Any answer but "saved" means that it must not. */
  async saveToSubmit() {
    this.changed();
    let state = await this.save();
    if (state === "saved" && this.meetOtherCopies()) state = "conflict";
    if (state !== "saved") {
      this.submitFailed = true;
      this.keepHere();
    }
    return state;
  }

  /** Settle the first conflict by keeping "mine", the "other" or "both". */
  choose(kept) {
    const { text, revision, key } = this.rivals.shift();
    if (kept === "other") this.area.value = text;
    if (kept === "both") this.area.value = `${this.area.value.trimEnd()}\n\n${text}`;
    if (revision) this.form.elements.base.value = revision;
    this.changed();
    if (key) this.forget(key);
    if (this.rival) this.report("conflict");
  }

  /** The server holds another version. */
  meet(onServer) {
    this.rivals = [onServer, ...this.rivals.filter((rival) => rival.key)];
    this.report("conflict");
  }

  async send(revision) {
    const most = Number(this.form.dataset.mostCharacters);
    // The server says this better, but does not read a request that is very large.
    if (this.area.value.length > 2 * most) {
      const limit = most.toLocaleString("en");
      return { state: "refused", message: `Your draft is past the limit of ${limit} characters.` };
    }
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
      if (response.ok) return { state: "saved", words: Number(response.headers.get("Word-Count")) };
      if (response.type === "opaqueredirect") return { state: "signed-out" };
      const state = TROUBLES[response.status] ?? "offline";
      return { state, ...(["conflict", "refused"].includes(state) && (await response.json())) };
    } catch {
      return { state: "offline" };
    }
  }

  forget(key) {
    this.inStorage((storage) => storage.removeItem(key));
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

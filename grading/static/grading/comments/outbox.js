// Each change to a comment is kept in the browser until the server has it. A change says all of
// what its comment should be, so sending one twice does no harm.

const FIRST_WAIT_MS = 1000, LONGEST_WAIT_MS = 15000, PATIENCE_MS = 15000;

/** The browser's storage, or the page's memory where that is barred or full. */
export const kept = {
  spare: new Map(),
  get(name) {
    try {
      return this.spare.get(name) ?? JSON.parse(localStorage.getItem(name));
    } catch { return null; }
  },
  set(name, value) {
    this.delete(name);
    try { localStorage.setItem(name, JSON.stringify(value)); } catch { this.spare.set(name, value); }
  },
  delete(name) {
    this.spare.delete(name);
    try { localStorage.removeItem(name); } catch { /* There is nothing in it to remove. */ }
  },
  names() {
    try { return [...this.spare.keys(), ...Object.keys(localStorage)]; } catch { return [...this.spare.keys()]; }
  },
};

export const newKey = () => crypto.getRandomValues(new Uint32Array(3)).join("-");

/** Fires "answer" with what the server now has, and "change" whenever what is waiting changes. */
export class Outbox extends EventTarget {
  /** Why changes are not getting through: "", "offline" or "signed-out". */
  trouble = "";
  #sending = null;
  #timer = 0;
  #wait = FIRST_WAIT_MS;

  constructor(user) {
    super();
    this.prefix = `comment:${user}:`;
    addEventListener("online", () => this.send());
    addEventListener("beforeunload", (event) => {
      if (this.trouble && this.#next()) event.preventDefault();
    });
  }

  /** Each: essay, url, page, fields, and a `refusal` if the server will not have it. */
  waiting() {
    const names = kept.names().filter((name) => name.startsWith(this.prefix));
    return names.map((name) => kept.get(name)).filter(Boolean).sort((a, b) => a.at - b.at);
  }

  put(change) {
    kept.set(this.#nameOf(change), { ...change, at: Date.now(), stamp: newKey() });
    this.dispatchEvent(new Event("change"));
    this.send();
  }

  drop(essay, key) {
    kept.delete(this.#nameOf({ essay, fields: { key } }));
    this.dispatchEvent(new Event("change"));
  }

  /** Settles when all has gone, or the rest has to wait. */
  send() {
    this.#sending ??= this.#sendAll().finally(() => { this.#sending = null; });
    return this.#sending;
  }

  #nameOf(change) { return `${this.prefix}${change.essay}:${change.fields.key}`; }

  #next() { return this.waiting().find((change) => !change.refusal); }

  async #sendAll() {
    clearTimeout(this.#timer);
    for (let change = this.#next(); change; change = this.#next()) {
      this.trouble = await this.#post(change).catch(() => "offline");
      this.dispatchEvent(new Event("change"));
      if (this.trouble) {
        this.#timer = setTimeout(() => this.send(), this.#wait);
        this.#wait = Math.min(2 * this.#wait, LONGEST_WAIT_MS);
        return;
      }
      this.#wait = FIRST_WAIT_MS;
    }
  }

  async #post(change) {
    // The cookie follows a new sign-in in another tab, which the page's own token does not.
    const token = document.cookie.match(/(?:^|; )csrftoken=([^;]+)/)?.[1];
    const response = await fetch(change.url, {
      method: "POST",
      headers: { "X-CSRFToken": token ?? "", "HX-Request": "true" },
      body: new URLSearchParams(change.fields),
      keepalive: true,
      signal: AbortSignal.timeout(PATIENCE_MS),
    });
    if ([401, 403].includes(response.status)) return "signed-out";
    // An essay that has been deleted takes its comments with it.
    const answer = response.status === 404 ? null : await response.json();
    const name = this.#nameOf(change);
    if (kept.get(name)?.stamp === change.stamp) {
      if (answer?.refusal && !change.fields.remove && !change.fields.dismiss) kept.set(name, { ...change, refusal: answer.refusal });
      else kept.delete(name);
    }
    if (answer) this.dispatchEvent(new CustomEvent("answer", { detail: answer }));
    return "";
  }
}

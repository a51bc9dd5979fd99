// The essay editor: its word count, its warnings, and sending it once.

import { DraftKeeper, refreshToken } from "./drafts.js";

const STATES = { saving: "Saving…", saved: "Draft saved" };
// A longer delay overflows, and the timer fires at once.
const LONGEST_TIMER_MS = 2 ** 31 - 1;

const form = document.getElementById("editor");
const { text, warned, file } = form.elements;
const word = new RegExp(form.dataset.wordPattern, "gu");
const keeper = new DraftKeeper(form, showState);
const allWords = () => text.value.match(word)?.length ?? 0;
// Only the server knows which words are references or a name block. It says so at each save.
let uncounted = allWords() - Number(form.dataset.countedWords);
let sending = false;

function showState(state, { message, words } = {}) {
  if (words !== undefined) {
    uncounted = allWords() - words;
    showLength();
  }
  const said = STATES[state] ?? "Not saved";
  document.getElementById("draft-state").textContent =
    keeper.submitFailed && state === "saved" ? `${said}, but not submitted` : said;
  form.querySelector("[data-not-submitted]").hidden = !keeper.submitFailed || state === "gone";
  if (message) form.querySelector("[data-refusal]").textContent = message;
  if (state === "saving" && !form.querySelector("[data-trouble=conflict]:not([hidden])")) return;
  for (const notice of form.querySelectorAll("[data-trouble]")) {
    notice.hidden = notice.dataset.trouble !== state;
  }
  for (const kept of form.querySelectorAll("[data-kept]")) {
    kept.textContent = keeper.keptHere
      ? "Your text is kept in this browser."
      : "Copy your text somewhere safe: this browser cannot keep it.";
  }
  if (keeper.rival) form.querySelector("[data-rival]").textContent = keeper.rival.text;
}

/** An essay is short until it is finished, so that is pointed out only on a request to submit. */
function showLength(submitting = false) {
  const words = Math.max(allWords() - uncounted, 0);
  for (const count of form.querySelectorAll("[data-words]")) {
    count.textContent = `${words.toLocaleString("en")} ${words === 1 ? "word" : "words"}`;
  }
  const warning = form.querySelector("[data-length-warning]");
  const long = words > (Number(form.dataset.maxWords) || Infinity);
  const short = words > 0 && words < Number(form.dataset.minWords);
  warning.hidden = !(long || (short && (submitting || !warning.hidden)));
  warned.value = !warning.hidden;
}

text.addEventListener("input", () => {
  keeper.changed();
  showLength();
});

for (const button of form.querySelectorAll("[data-choose]")) {
  button.addEventListener("click", () => {
    keeper.choose(button.dataset.choose);
    showLength();
    text.focus();
  });
}

// Before the last attempt's confirmation, which listens on the document.
form.addEventListener("submit", (event) => {
  const wasWarned = warned.value === "true";
  showLength(Boolean(event.submitter));
  const news = event.submitter && warned.value === "true" && !wasWarned;
  const tooLarge = file?.files[0]?.size > Number(form.dataset.mostBytes);
  if (tooLarge) {
    form.querySelector("[data-too-large]").hidden = false;
    file.value = "";
  }
  if (sending || news || tooLarge) {
    event.preventDefault();
    event.stopPropagation();
  }
});

// Saving first shows whether the session is alive while the text is still on the page.
window.addEventListener("submit", async (event) => {
  if (event.target !== form || event.defaultPrevented) return;
  event.preventDefault();
  sending = true;
  form.ariaBusy = "true";
  keeper.changed();
  let state = await keeper.save();
  if (state === "saved" && keeper.meetOtherCopies()) state = "conflict";
  if (state !== "saved") {
    sending = false;
    form.ariaBusy = null;
    if (file) file.value = "";
    keeper.submitFailed = true;
    keeper.keepHere();
    showState(state);
    form.querySelector(`[data-trouble=${state}]`).scrollIntoView({ block: "center" });
    return;
  }
  const intent = { type: "hidden", name: "intent", value: event.submitter?.value ?? "" };
  form.append(Object.assign(document.createElement("input"), intent));
  refreshToken(form.elements.csrfmiddlewaretoken);
  form.submit();
  // The writer may stop the page from loading, and must then be able to try again.
  setTimeout(() => { sending = false; }, 3000);
});

document.addEventListener("visibilitychange", () => keeper.save());
window.addEventListener("pagehide", () => keeper.save());
window.addEventListener("online", () => keeper.save());
window.addEventListener("pageshow", (event) => event.persisted && location.reload());
window.addEventListener("beforeunload", (event) => {
  if (keeper.unsaved && !keeper.keptHere) event.preventDefault();
});

const untilDue = form.dataset.secondsLeft * 1000;
const lateWarning = form.querySelector("[data-late-warning]");
if (lateWarning && untilDue > 0 && untilDue < LONGEST_TIMER_MS) {
  setTimeout(() => { lateWarning.hidden = false; }, untilDue);
}

if (form.querySelector("[data-trouble=conflict]:not([hidden])")) {
  const rivalText = form.querySelector("[data-rival]").textContent;
  keeper.meet({ text: rivalText, revision: form.elements.base.value });
} else {
  keeper.restore();
}
showLength();

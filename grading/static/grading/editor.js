// The essay editor: its word count, its warnings, and sending it once.

import { DraftKeeper, refreshToken } from "./drafts.js";
import { resume, showDraftState, warnWhenDue } from "./draft_notices.js";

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
  form.querySelector("[data-not-submitted]").hidden = !keeper.submitFailed || state === "gone";
  showDraftState(keeper, state, { message });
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
  const state = await keeper.saveToSubmit();
  if (state !== "saved") {
    sending = false;
    form.ariaBusy = null;
    if (file) file.value = "";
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

warnWhenDue(form);
resume(keeper, () => showLength());

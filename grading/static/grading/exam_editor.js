// An exam's editor: a draft for each answer, and sending them all once.

import { DraftKeeper, refreshToken } from "./drafts.js";
import { resume, showDraftState, warnWhenDue } from "./draft_notices.js";

const form = document.getElementById("exam-editor");
const word = new RegExp(form.dataset.wordPattern, "gu");
const notSubmitted = form.querySelector("[data-not-submitted]");
const answers = [...form.querySelectorAll("fieldset.answer")].map(keep);
const submit = form.querySelector("[value=submit]");
const lastAttempt = submit?.dataset.confirm;
let sending = false;

/** A fieldset has its own `elements` and `dataset`, which is all that a keeper asks of a form. */
function keep(fields) {
  const { text } = fields.elements;
  const { number } = fields.dataset;
  const keeper = new DraftKeeper(fields, (state, answer) => {
    showDraftState(keeper, state, answer);
    if (keeper.submitFailed) notSubmitted.hidden = false;
  });
  const count = () => text.value.match(word)?.length ?? 0;
  const isLong = () => count() > (Number(fields.dataset.maxWords) || Infinity);
  const fault = () => {
    if (!text.value.trim()) return "blank";
    if (isLong()) return "over the word limit";
    return count() < Number(fields.dataset.minWords) ? "shorter than was asked" : "";
  };
  const showLength = () => {
    const words = count();
    fields.querySelector("[data-too-long]")?.toggleAttribute("hidden", !isLong());
    const said = `${words.toLocaleString("en")} ${words === 1 ? "word" : "words"}`;
    fields.querySelector("[data-words]").textContent = said;
    const summary = document.querySelector(`[data-summary="${number}"]`);
    if (summary) summary.textContent = text.value.trim() ? said : "Not answered";
  };
  text.addEventListener("input", () => {
    keeper.changed();
    showLength();
  });
  return { fields, number, keeper, showLength, fault };
}

/** A sentence for each kind of fault, such as "Questions 1 and 3 are blank." */
function warnings() {
  const faults = answers.map(({ fault }) => fault());
  return [...new Set(faults)].filter(Boolean).map((fault) => {
    const numbers = answers.filter((_, at) => faults[at] === fault).map(({ number }) => number);
    const listed = new Intl.ListFormat("en-GB").format(numbers);
    return numbers.length === 1 ? `Question ${listed} is ${fault}.` : `Questions ${listed} are ${fault}.`;
  });
}

// Before the confirmation, which listens on the document.
form.addEventListener("submit", (event) => {
  if (sending || !submit) {
    event.preventDefault();
    event.stopPropagation();
    return;
  }
  const warning = warnings().join(" ");
  submit.dataset.confirm = warning ? `${warning} ${lastAttempt ?? "Submit it now?"}` : lastAttempt ?? "";
  form.elements.blanks_seen.value = "yes";
});

// Saving first shows whether the session is alive while the answers are still on the page.
window.addEventListener("submit", async (event) => {
  if (event.target !== form || event.defaultPrevented) return;
  event.preventDefault();
  sending = true;
  form.ariaBusy = "true";
  const states = await Promise.all(answers.map(({ keeper }) => keeper.saveToSubmit()));
  // The server explains a question that was removed meanwhile, unless all of them are gone.
  const examIsGone = states.every((state) => state === "gone");
  const failed = states.findIndex((state) => state !== "saved" && (state !== "gone" || examIsGone));
  if (failed >= 0) {
    sending = false;
    form.ariaBusy = null;
    notSubmitted.hidden = false;
    showDraftState(answers[failed].keeper, states[failed]);
    answers[failed].fields.querySelector(`[data-trouble=${states[failed]}]`).scrollIntoView({ block: "center" });
    return;
  }
  form.append(Object.assign(document.createElement("input"), { type: "hidden", name: "intent", value: "submit" }));
  for (const { fields } of answers) refreshToken(fields.elements.csrfmiddlewaretoken);
  form.submit();
  // The writer may stop the page from loading, and must then be able to try again.
  setTimeout(() => { sending = false; }, 3000);
});

warnWhenDue(form);
for (const { keeper, showLength } of answers) resume(keeper, showLength);

// What an editor's page does round a DraftKeeper: an essay has one, and an exam one for each answer.

const STATES = { saving: "Saving…", saved: "Draft saved" };
// A longer delay overflows, and the timer fires at once.
const LONGEST_TIMER_MS = 2 ** 31 - 1;

export function showDraftState(keeper, state, { message } = {}) {
  const { form } = keeper;
  const said = STATES[state] ?? "Not saved";
  form.querySelector("[data-draft-state]").textContent =
    keeper.submitFailed && state === "saved" ? `${said}, but not submitted` : said;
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

/** Take up the draft as the page opens. `replaced` hears of each text that the writer did not type. */
export function resume(keeper, replaced) {
  const { form } = keeper;
  for (const button of form.querySelectorAll("[data-choose]")) {
    button.addEventListener("click", () => {
      keeper.choose(button.dataset.choose);
      replaced();
      keeper.area.focus();
    });
  }
  document.addEventListener("visibilitychange", () => keeper.save());
  window.addEventListener("pagehide", () => keeper.save());
  window.addEventListener("online", () => keeper.save());
  window.addEventListener("pageshow", (event) => event.persisted && location.reload());
  window.addEventListener("beforeunload", (event) => {
    if (keeper.unsaved && !keeper.keptHere) event.preventDefault();
  });
  if (form.querySelector("[data-trouble=conflict]:not([hidden])")) {
    const text = form.querySelector("[data-rival]").textContent;
    keeper.meet({ text, revision: form.elements.base.value });
  } else {
    keeper.restore();
  }
  replaced();
}

export function warnWhenDue(form) {
  const untilDue = form.dataset.secondsLeft * 1000;
  const warning = form.querySelector("[data-late-warning]");
  if (warning && untilDue > 0 && untilDue < LONGEST_TIMER_MS) {
    setTimeout(() => { warning.hidden = false; }, untilDue);
  }
}

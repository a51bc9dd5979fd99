// The key points on the marking page. Their keys and total are those of any row of the rubric.

import { EssayText } from "../comments/text.js";

document.addEventListener("essay:shown", ({ detail: { root, signal } }) => {
  const panel = root.querySelector(".point-rows");
  showSentence(root, root.querySelector(".point.current"));
  if (!panel) return;
  const form = panel.closest("form");
  if ("setsGrade" in panel.dataset) letAGradeStand(form, panel);
  form.addEventListener("focusin", ({ target }) => showSentence(root, target.closest(".point"), true));
  document.addEventListener("keydown", (event) => {
    const isNumber = /^\d$/.test(event.key) && !(event.ctrlKey || event.metaKey || event.altKey);
    if (isNumber && event.target.closest(".point")) form.querySelector(".criterion:not(.point)").focus();
  }, { signal });
});

/** Beside a grade that is given by hand, no tick is needed, and none is accepted unasked. */
function letAGradeStand(form, panel) {
  const fields = [...form.querySelectorAll("[name=value]")];
  const isGiven = (field) => (field.type === "radio" ? field.checked : field.value.trim());
  const follow = () => {
    const byHand = fields.some(isGiven);
    for (const row of panel.querySelectorAll(".point")) {
      row.toggleAttribute("data-required", !byHand);
      if (byHand) row.classList.remove("missing");
    }
    for (const suggestion of panel.querySelectorAll("[data-suggestion]")) suggestion.disabled = byHand;
    panel.querySelector(".by-hand").hidden = !byHand;
  };
  // Before the rubric hears of it, and adds up.
  form.addEventListener("input", follow, { capture: true });
  panel.querySelector("[data-use-total]").addEventListener("click", () => {
    for (const field of fields) field.type === "radio" ? (field.checked = false) : (field.value = "");
    form.dispatchEvent(new Event("input"));
    panel.querySelector(".point").focus();
  });
  follow();
  if (fields.some(isGiven) && !("refused" in form.dataset)) form.dispatchEvent(new Event("input"));
}

function showSentence(root, row, reveal = false) {
  const element = root.querySelector("#text .essay");
  if (!element) return;
  const text = new EssayText(element, []);
  const spans = row?.dataset.end > 0 ? [{ start: +row.dataset.start, end: +row.dataset.end }] : [];
  text.paint("key-point", spans);
  if (!reveal || !spans.length) return;
  // On a phone the pane does not scroll by itself, and the page is left where it is.
  const pane = root.querySelector(".essay-pane");
  const [sentence, view] = [text.range(spans[0]), pane].map((each) => each.getBoundingClientRect());
  if (sentence.top < view.top || sentence.bottom > view.bottom) pane.scrollBy(0, sentence.top - view.top - view.height / 3);
}

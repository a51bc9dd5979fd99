// Grading by keyboard alone: type a grade's label to choose it, and Enter to save.

const form = document.getElementById("grade");
const TYPING_PAUSE = 800;

// A long essay has a scroll bar of its own, which takes over once all of its box is in view.
function scrollEssay(by) {
  const essay = document.querySelector(".reading > .card");
  const before = essay.scrollTop;
  if (by < 0 || essay.getBoundingClientRect().bottom <= innerHeight) essay.scrollBy(0, by);
  if (essay.scrollTop === before) scrollBy(0, by);
}

if (form) {
  let typed = "";
  let typedAt = 0;
  let typedIn = null;
  let changed = false;

  const first = form.querySelector("input:not([type=hidden])");
  const start = first.closest(".segmented")?.querySelector(":checked") ?? first;
  if (!form.querySelector("[aria-invalid=true]")) start.focus({ preventScroll: true });

  document.addEventListener("keydown", (event) => {
    const buttons = event.target.closest(".segmented")?.querySelectorAll("input");
    const writing = event.target.matches("textarea, input[type=text]") && event.target.value;
    const screens = { ArrowDown: 0.1, ArrowUp: -0.1, PageDown: 0.8, PageUp: -0.8 }[event.key];
    if (screens && event.target.matches("#grade input")) {
      // Left to the browser, a reader's Down key would change the grade.
      event.preventDefault();
      scrollEssay(screens * innerHeight);
    } else if (event.key === "Enter" && (event.ctrlKey || event.metaKey || buttons)) {
      event.preventDefault();
      form.requestSubmit();
    } else if (event.key === "ArrowRight" && event.shiftKey && !writing) {
      event.preventDefault();
      document.getElementById("skip")?.click();
    } else if (buttons && event.key.length === 1 && !event.ctrlKey && !event.metaKey) {
      const key = event.key.toLowerCase().replace(",", ".");
      const labelled = (text) => [...buttons].filter((b) => b.value.toLowerCase().startsWith(text));
      // "1" then "0" is 10 where the scale has a 10, and otherwise 0.
      const recent = typedIn === event.target.name && event.timeStamp - typedAt < TYPING_PAUSE;
      typed = recent && labelled(typed + key).length ? typed + key : key;
      typedAt = event.timeStamp;
      typedIn = event.target.name;
      const matches = labelled(typed);
      const choice = matches.find((b) => b.value.length === typed.length) ?? matches[0];
      choice?.focus();
      choice?.click();
    }
  });

  // The rubric's words for the chosen level stand under its buttons.
  for (const group of form.querySelectorAll(".segmented:has([title])")) {
    const level = Object.assign(document.createElement("p"), { className: "level small muted" });
    const describe = () => { level.textContent = group.querySelector(":checked")?.title ?? ""; };
    group.after(level);
    group.addEventListener("change", describe);
    describe();
  }

  // A comment is too much work to lose to a stray click.
  form.addEventListener("input", (event) => { changed ||= event.target.matches("textarea"); });
  form.addEventListener("submit", () => { changed = false; });
  addEventListener("beforeunload", (event) => { if (changed) event.preventDefault(); });
}

// Asking first keeps the page still, and the keyboard's place on it, while there is no news.
async function reloadWhenDone() {
  const page = await fetch(location.href).then((answer) => answer.text(), () => "data-reload-soon");
  if (page.includes("data-reload-soon")) setTimeout(reloadWhenDone, 1000);
  else location.reload();
}
if (document.querySelector("[data-reload-soon]")) setTimeout(reloadWhenDone, 500);

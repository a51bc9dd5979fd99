// Descriptions show as many lines as let the whole rubric fit beside the essay.
// A phone has no room for them side by side, and shows only that of the chosen level.

const FEWEST_LINES = 2;
const MOST_LINES = 10;
const PHONE = matchMedia("(max-width: 43.99rem)");

let wantsWhole = false;

export function fitDescriptions(form, signal) {
  const box = form.querySelector(".rubric-rows");
  const toggle = document.getElementById("expand");
  const descriptions = [...box.querySelectorAll(".criterion.described .words")];
  const overflows = (element) => element.scrollHeight > element.clientHeight + 1;

  function fit() {
    box.style.setProperty("--lines", "none");
    toggle.hidden = true;
    box.classList.toggle("brief", PHONE.matches && !wantsWhole);
    if (!descriptions.length || !(PHONE.matches || overflows(box))) return;
    toggle.hidden = false;
    toggle.firstChild.textContent = wantsWhole ? "Shorten" : "Expand";
    if (wantsWhole || PHONE.matches) return;
    let [fits, tooMany] = [FEWEST_LINES, MOST_LINES + 1];
    while (tooMany - fits > 1) {
      const lines = Math.floor((fits + tooMany) / 2);
      box.style.setProperty("--lines", lines);
      if (overflows(box)) tooMany = lines;
      else fits = lines;
    }
    box.style.setProperty("--lines", fits);
    const cut = descriptions.filter(overflows);
    for (const words of cut) words.parentElement.title = words.textContent.trim();
    toggle.hidden = !cut.length;
  }

  toggle.addEventListener("click", ({ detail }) => {
    wantsWhole = !wantsWhole;
    fit();
    // Enter should go on saving, and not press this again.
    if (detail) form.querySelector(".criterion.current").focus({ preventScroll: true });
    else toggle.focus();
  });
  addEventListener("resize", fit, { signal });
  if (document.fonts.status !== "loaded") document.fonts.ready.then(fit);
  fit();
}

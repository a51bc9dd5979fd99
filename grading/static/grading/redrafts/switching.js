// On the marking page: switching between an essay and what changed since an earlier attempt.

import { ask, isTurning, NoAnswer } from "../marking/turning.js";

const TYPING = "textarea, select, input:not([type=radio], [type=checkbox]), dialog, [popover]";
// They act on the essay's own comments, which must be in view for that.
const COMMENT_KEYS = ["m", "n", "p", "x", "y"];

document.addEventListener("essay:shown", ({ detail: { root, signal } }) => {
  const link = root.querySelector("#switch-changes");
  if (!link) return;
  const [pane, changes, failed] = [".essay-pane", "#changes", "#changes-failed"].map((each) => root.querySelector(each));

  function show(wanted) {
    if (changes.hidden !== wanted) return;
    const readTo = pane.scrollTop / pane.scrollHeight;
    const hadKeyboard = document.activeElement.closest("#changes, essay-comments");
    changes.hidden = !wanted;
    link.firstChild.textContent = wanted ? "Back to the essay" : "See what changed";
    pane.scrollTop = readTo * pane.scrollHeight;
    if (hadKeyboard) pane.focus({ preventScroll: true });
    document.getElementById("announcer").textContent = wanted ? "Showing what changed" : "Showing the essay";
  }

  async function load(url) {
    try {
      changes.innerHTML = (await ask(url)).html;
      failed.textContent = "";
      show(true);
    } catch (error) {
      if (!(error instanceof NoAnswer)) throw error;
      failed.textContent = error.message;
    }
  }

  const toggle = () => (changes.hasChildNodes() ? show(changes.hidden) : load(link.href));

  pane.addEventListener("click", async (event) => {
    const pressed = event.target.closest("#switch-changes, [data-since]");
    if (!pressed || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    await (pressed === link ? toggle() : load(pressed.href));
    // Enter should go on saving, and not press this again.
    if (event.detail || pressed !== link) pane.focus({ preventScroll: true });
  });

  addEventListener("keydown", (event) => {
    const key = event.key?.toLowerCase();
    if (event.ctrlKey || event.metaKey || event.altKey || event.target.closest(TYPING) || isTurning()) return;
    if (key === "v") {
      if (!event.repeat) toggle();
    } else if (COMMENT_KEYS.includes(key) && !changes.hidden) {
      show(false);
      if (key === "m") return;
    } else {
      return;
    }
    event.preventDefault();
    event.stopPropagation();
  }, { signal, capture: true });
});

// Saved comments in the grade's own comment boxes, offered for the sentence being typed.

import { Choices, matching, placeBy } from "./choices.js";

const BOXES = "#grade textarea[data-criterion], #grade #id_comment";
const FEWEST_LETTERS = 3;

export function complete(page, signal) {
  const list = page.querySelector(".completions");
  const on = (name, handler) => document.addEventListener(name, handler, { signal, capture: true });
  const begun = (box) => box.value.slice(0, box.selectionEnd).split(/[.!?]\s|\n/).at(-1).trimStart();
  const choices = new Choices(list, take);

  function take(saved) {
    const { box } = choices;
    box.setRangeText(saved.text, box.selectionEnd - begun(box).length, box.selectionEnd, "end");
    box.dispatchEvent(new Event("input", { bubbles: true }));
    offer(box, []);
  }

  function offer(box, offered) {
    choices.show(box, offered);
    list.togglePopover(offered.length > 0);
    if (offered.length) placeBy(list, box.getBoundingClientRect());
  }

  function suggest({ target: box }) {
    if (!box.matches?.(BOXES)) return;
    const onRow = (saved) => saved.row === box.dataset.criterion;
    const typed = begun(box), bank = page.bank.toSorted((a, b) => onRow(b) - onRow(a));
    if (!box.value) offer(box, matching(bank.filter(onRow), ""));
    else offer(box, typed.length < FEWEST_LETTERS ? [] : matching(bank, typed));
  }

  on("input", suggest);
  on("focusin", (event) => { if (!event.target.value) suggest(event); });
  on("focusout", ({ target }) => { if (target === choices.box) offer(target, []); });
  on("keydown", (event) => {
    if (event.target !== choices.box || !choices.offered.length || event.isComposing || choices.moved(event)) return;
    if (event.key === "Enter" && choices.chosen) take(choices.chosen);
    else if (event.key === "Escape") offer(choices.box, []);
    else return;
    event.preventDefault();
    event.stopPropagation();
  });
}

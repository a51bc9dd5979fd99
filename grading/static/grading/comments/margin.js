// The comments' cards, each level with its words unless the one above is in the way.

import { make } from "./choices.js";

const GAP = 6;
const LONGEST_QUOTE = 80;

export function quoteOf(page, span) {
  const words = [...page.text.quote(span)];
  return make("q", { textContent: words.slice(0, LONGEST_QUOTE).join("") + (words.length > LONGEST_QUOTE ? "…" : ""), dir: "auto" });
}

export function card(page, comment) {
  const unsaved = comment.refusal ? `Not saved. ${comment.refusal}` : comment.waiting && page.outbox.trouble && "Not saved yet";
  const about = [comment.criterion, comment.author].filter(Boolean).join(" · ");
  const body = make(
    comment.changeable ? "button" : "div",
    { className: "comment-body", ...(comment.changeable ? { type: "button", title: "Edit" } : { tabIndex: 0 }) },
    quoteOf(page, comment),
    make("span", { textContent: comment.text, dir: "auto" }),
    about && make("small", { textContent: about }),
    unsaved && make("small", { textContent: unsaved, className: "unsaved" }),
  );
  const erase = make("button", { type: "button", className: "comment-erase", textContent: "×", ariaLabel: "Delete this comment", title: "Delete" });
  const item = make("li", { className: "comment-card", span: comment }, body, comment.changeable && erase);
  item.dataset.key = comment.key;
  if (comment.changeable) {
    body.onclick = () => {
      page.reveal(comment);
      page.composer.open(comment);
    };
    erase.onclick = () => page.erase(comment);
    item.onkeydown = ({ key }) => { if (["Delete", "Backspace"].includes(key)) page.erase(comment); };
  }
  return item;
}

/** Each of the list's items has a `span`. Where there is no room for a margin, they stay a list. */
export function align(list, text) {
  const items = [...list.children], { top, left } = list.getBoundingClientRect();
  const essay = text.element.getBoundingClientRect();
  const beside = left >= essay.right;
  let bottom = 0;
  const gaps = items.map((item, at) => {
    const wanted = beside ? text.range(item.span).getBoundingClientRect().top - top : 0;
    const gap = Math.max(wanted - bottom, at ? GAP : 0);
    bottom += gap + item.offsetHeight;
    return gap;
  });
  items.forEach((item, at) => { item.style.marginTop = `${gaps[at]}px`; });
}

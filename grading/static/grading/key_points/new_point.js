// Checking a new point by keyboard: a letter ticks this answer, and goes to the next.

const rows = [...document.querySelectorAll(".tick-choices")];
const goTo = (row, options) => (row?.querySelector(":checked") ?? row?.querySelector("input"))?.focus(options);

document.addEventListener("keydown", (event) => {
  const row = event.target.closest(".tick-choices");
  if (!row || event.ctrlKey || event.metaKey || event.altKey) return;
  // Held down, Enter would accept the next page unread.
  if (event.key === "Enter" && event.repeat) return event.preventDefault();
  const choice = [...row.querySelectorAll("input")].find((one) => one.dataset.key === event.key.toLowerCase());
  const next = rows[rows.indexOf(row) + (event.key === "Tab" && event.shiftKey ? -1 : 1)];
  if (!choice && !(event.key === "Tab" && next)) return;
  event.preventDefault();
  if (choice) choice.checked = true;
  goTo(next ?? row);
});

goTo(rows[0], { preventScroll: true });

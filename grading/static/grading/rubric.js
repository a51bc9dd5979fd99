// The rubric's grid. The server makes each change; this passes it pasted tables, and keeps the focus.

{
  const byId = (id) => document.getElementById(id);
  let focusNext = "";

  document.addEventListener("click", (event) => {
    const button = event.target.closest("#rubric button");
    if (!button) return;
    focusNext = button.dataset.then ?? "";
    if (button.id === "rubric-paste") {
      const box = byId("rubric-pasting");
      box.hidden = !box.hidden;
      button.setAttribute("aria-expanded", !box.hidden);
      byId("rubric-pasted").focus();
    }
  }, true);

  document.addEventListener("htmx:afterSwap", (event) => {
    if (event.target.id !== "rubric") return;
    const choices = [...focusNext.split(",").filter(Boolean), "[data-focus]", "#rubric-start"];
    choices.map((choice) => byId("rubric").querySelector(choice)).find(Boolean).focus();
  });

  document.addEventListener("paste", (event) => {
    if (!event.target.closest?.("#rubric")) return;
    // As plain text, a word processor's table loses its cells.
    const table = event.clipboardData.getData("text/html").match(/<table[\s>].*<\/table>/is)?.[0] ?? "";
    const severalRows = (table.match(/<tr[\s>]/gi) ?? []).length > 1;
    if (event.target.id !== "rubric-pasted" && !severalRows) return;
    event.preventDefault();
    byId("rubric-pasted").value = event.clipboardData.getData("text/plain");
    document.querySelector("[name=pasted_table]").value = table;
    byId("rubric-read").click();
  });

  // Enter in a cell would otherwise save the whole form.
  document.addEventListener("keydown", (event) => {
    if (event.key === "Enter" && event.target.matches(".rubric-grid input")) event.preventDefault();
  });
}

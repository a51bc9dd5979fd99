// Behaviour shared by every page. Each page also works without it.

document.addEventListener("submit", (event) => {
  const question = event.submitter?.dataset.confirm ?? event.target.dataset.confirm;
  if (question && !confirm(question)) event.preventDefault();
});

// A double click would use a one-time link and then be told that it is used.
document.addEventListener("submit", (event) => {
  const form = event.target;
  if (!("once" in form.dataset)) return;
  if (Date.now() - Number(form.dataset.once) < 5000) event.preventDefault();
  else form.dataset.once = Date.now();
});

document.addEventListener("change", (event) => {
  if (event.target.matches("[data-submit-on-change]")) event.target.form.requestSubmit();
});

document.addEventListener("click", async (event) => {
  for (const menu of document.querySelectorAll(".menu[open]")) {
    if (!menu.contains(event.target)) menu.open = false;
  }
  if (event.target.closest("[data-print]")) print();
  if (event.target.closest("[data-back]")) history.back();
  const button = event.target.closest("[data-copy]");
  if (button) {
    const input = button.parentElement.querySelector("[readonly]");
    input.select();
    // Browsers offer the clipboard only over HTTPS or on loopback.
    await navigator.clipboard?.writeText(input.value);
    button.firstChild.textContent = navigator.clipboard ? "Copied" : "Press Ctrl+C";
  }
});

document.addEventListener("keydown", (event) => {
  const menu = document.querySelector(".menu[open]");
  if (event.key === "Escape" && menu) {
    menu.open = false;
    menu.querySelector("summary").focus();
  }
});

for (const name of ["dragenter", "dragleave", "drop"]) {
  document.addEventListener(name, (event) => {
    event.target.closest?.(".drop-zone")?.classList.toggle("dragging", name === "dragenter");
  });
}

// A file input accepts a drop by itself; this widens it to the whole zone.
document.addEventListener("dragover", (event) => {
  if (event.target.closest?.(".drop-zone")) event.preventDefault();
});
document.addEventListener("drop", async (event) => {
  const input = event.target.closest?.(".drop-zone")?.querySelector("input[type=file]");
  if (!input) return;
  event.preventDefault();
  const entries = [...event.dataTransfer.items].map((item) => item.webkitGetAsEntry());
  if (input.multiple && entries.some((entry) => entry?.isDirectory)) {
    const found = new DataTransfer();
    for (const entry of entries) if (entry) await addFiles(entry, found);
    input.files = found.files;
  } else {
    input.files = event.dataTransfer.files;
  }
  input.dispatchEvent(new Event("change", { bubbles: true }));
});

async function addFiles(entry, found) {
  if (/^(\.|~\$|(thumbs\.db|desktop\.ini)$)/i.test(entry.name)) return;
  if (entry.isFile) {
    const file = await new Promise((resolve, reject) => entry.file(resolve, reject));
    // An upload has no path, and an inner folder's name may be the student's.
    found.items.add(new File([file], entry.fullPath.split("/").slice(2).join(" - ") || file.name));
    return;
  }
  const reader = entry.createReader();
  const next = () => new Promise((resolve, reject) => reader.readEntries(resolve, reject));
  for (let batch = await next(); batch.length; batch = await next()) {
    for (const child of batch) await addFiles(child, found);
  }
}

document.addEventListener("htmx:afterRequest", (event) => {
  document.getElementById("request-failed").hidden = Boolean(event.detail.successful);
});

// A part that was replaced while it is being pressed would lose the click. Its next poll will do.
document.addEventListener("htmx:beforeSwap", ({ detail }) => {
  const isPoll = detail.requestConfig.elt.matches("[hx-trigger^=every]");
  if (isPoll && detail.target.matches(":active")) detail.shouldSwap = false;
});

// An account takes its first time zone from this cookie.
const zone = Intl.DateTimeFormat().resolvedOptions().timeZone;
document.cookie = `time_zone=${zone}; path=/; samesite=lax`;

document.querySelector("[data-back]")?.toggleAttribute("hidden", history.length < 2);
document.querySelector("[aria-invalid=true]")?.focus();

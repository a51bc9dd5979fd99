// The preview follows each correction, and keeps the reader's place.

const preview = document.getElementById("preview");

preview.addEventListener("change", (event) => {
  if (event.target.name === "skip_problems" || event.target.matches("[type=search], [data-only-saved]")) return;
  sessionStorage.previewPlace = JSON.stringify([scrollY, event.target.id]);
  preview.requestSubmit(document.getElementById("update"));
});

if (sessionStorage.previewPlace) {
  const [top, id] = JSON.parse(sessionStorage.previewPlace);
  sessionStorage.removeItem("previewPlace");
  scrollTo(0, top);
  document.getElementById(id)?.focus({ preventScroll: true });
}

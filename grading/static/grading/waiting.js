// A page that waits for a job reloads when that is done.

// Asking first keeps the page still, and the keyboard's place on it, while there is no news.
async function reloadWhenDone() {
  const page = await fetch(location.href).then((answer) => answer.text(), () => "data-reload-soon");
  if (page.includes("data-reload-soon")) setTimeout(reloadWhenDone, 1000);
  else location.reload();
}
if (document.querySelector("[data-reload-soon]")) setTimeout(reloadWhenDone, 500);

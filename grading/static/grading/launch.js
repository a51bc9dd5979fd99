// A launch opens by itself only outside a frame, in the browser where it began. Anywhere else a
// person presses a button that bears their name, so nobody is signed in as another unawares.
const launch = document.querySelector("[data-nonce]");
if (launch && window === top) {
  launch.removeAttribute("target");
  if (document.cookie.split("; ").includes(`launch=${launch.dataset.nonce}`)) launch.requestSubmit();
}

document.querySelector("[data-return]")?.submit();

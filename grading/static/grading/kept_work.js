// Work that the server lacks is kept in the browser, which may be a shared one. This clears it away.

{
  const WEEK_MS = 7 * 24 * 60 * 60 * 1000;
  // How drafts.js, marking/unsaved.js and comments/ name what they keep, with its owner's id.
  const DRAFT = /^gradeserver-draft \S+ (\d+)/;
  const GRADE = /^unsaved grade (\d+) /;
  const COMMENT = /^comment(?:-draft)?:(\d+):/;
  const { user } = document.body.dataset;

  const ownerOf = (name) => (name.match(DRAFT) ?? name.match(GRADE) ?? name.match(COMMENT))?.[1];

  function isToGo(name, signedOut) {
    const owner = ownerOf(name);
    if (!owner) return false;
    if (owner === signedOut) return true;
    // It may be a student's only copy of their essay, and no page shows it to anyone else.
    if (DRAFT.test(name)) return false;
    if (user && owner !== user) return true;
    return GRADE.test(name) && Date.now() - JSON.parse(localStorage[name]).at > WEEK_MS;
  }

  function mayLeave() {
    const own = Object.keys(localStorage).filter((name) => ownerOf(name) === user);
    const [what, where] = own.some((name) => DRAFT.test(name))
      ? ["writing", "the assignment"]
      : ["a grade or comment", "its essay"];
    return !own.length || confirm(
      `This browser holds ${what} of yours that may not be saved, and signing out deletes it. `
      + `To keep it, press Cancel and open ${where} again. Sign out now?`,
    );
  }

  // Storage may be turned off, and then nothing is kept.
  try {
    // It is cleared on the page after, since an editor keeps its text once more as it closes.
    const signedOut = user ? null : sessionStorage.signingOut;
    sessionStorage.removeItem("signingOut");
    document.getElementById("sign-out")?.addEventListener("submit", (event) => {
      if (mayLeave()) sessionStorage.signingOut = user;
      else event.preventDefault();
    });
    for (const name of Object.keys(localStorage)) {
      if (isToGo(name, signedOut)) localStorage.removeItem(name);
    }
  } catch { /* There is nothing to clear. */ }
}

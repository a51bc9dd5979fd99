// Adding and moving an exam's questions on its settings page.

const list = document.getElementById("questions");
const count = document.querySelector("[name=questions-TOTAL_FORMS]");
const field = (question, name) => question.querySelector(`[name$=-${name}]`);
const questions = () => [...list.children];

function renumber() {
  questions().forEach((question, index) => {
    question.querySelector("[data-number]").textContent = index + 1;
    field(question, "ORDER").value = index + 1;
  });
  const counted = questions().filter(
    (question) => !field(question, "DELETE").checked && field(question, "prompt").value.trim(),
  );
  const marks = counted.reduce((sum, question) => sum + Number(field(question, "marks").value), 0);
  const total = `${marks.toLocaleString("en")} ${marks === 1 ? "mark" : "marks"} in all`;
  const shown = document.getElementById("total-marks");
  // A screen reader would otherwise say it again at each key.
  if (shown.textContent !== total) shown.textContent = total;
}

document.getElementById("add-question").addEventListener("click", () => {
  const blank = document.getElementById("new-question").innerHTML;
  list.insertAdjacentHTML("beforeend", blank.replaceAll("__prefix__", count.value++));
  renumber();
  field(list.lastElementChild, "prompt").focus();
});

list.addEventListener("click", (event) => {
  const { move } = event.target.dataset;
  if (!move) return;
  const question = event.target.closest("fieldset");
  // Moving the neighbour keeps the focus on the button.
  if (move === "up") question.after(question.previousElementSibling);
  else question.before(question.nextElementSibling);
  renumber();
  if (getComputedStyle(event.target).display === "none") field(question, "prompt").focus();
});
list.addEventListener("input", renumber);

// A form that was refused comes back in the order that its questions were made.
const place = (question) => Number(field(question, "ORDER").value) || list.children.length;
const inOrder = questions().sort((one, other) => place(one) - place(other));
if (inOrder.some((question, index) => question !== list.children[index])) list.append(...inOrder);
renumber();

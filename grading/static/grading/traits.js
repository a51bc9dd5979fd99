// Adds an empty trait to the rubric's form.

document.getElementById("add-trait").addEventListener("click", () => {
  const total = document.querySelector("[name=traits-TOTAL_FORMS]");
  const traits = document.getElementById("traits");
  const blank = document.getElementById("new-trait").innerHTML;
  traits.insertAdjacentHTML("beforeend", blank.replaceAll("__prefix__", total.value++));
  traits.lastElementChild.querySelector("[type=text]").focus();
});

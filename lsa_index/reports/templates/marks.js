// Marks are kept in this browser, under a key made from the question and the essay.
const marks = [...document.querySelectorAll("input[data-key]")];
const progress = document.getElementById("progress");
const isNumber = (text) => /^[+-]?(\d+[.,]?\d*|[.,]\d+)$/.test(text);
const filled = () => marks.filter((input) => input.value.trim());
let kept = true;

function remember(action) {
  try {
    return action(localStorage);
  } catch {
    kept = false;
    return null;
  }
}

function check(input) {
  const text = input.value.trim();
  input.setAttribute("aria-invalid", Boolean(text) && !isNumber(text));
}

function report() {
  const warning = kept ? "" : ". This browser will not keep them, so download before you close";
  progress.textContent = `${filled().length} of ${marks.length} marked${warning}`;
}

function cell(text) {
  return `"${(/^[=+\-@\t\r]/.test(text) ? "'" + text : text).replaceAll('"', '""')}"`;
}

for (const input of marks) {
  // A mark typed over an earlier grade no longer applies once the teacher's file has another.
  const key = `lsa-index:${input.dataset.key}`;
  const [typed, over] = JSON.parse(remember((store) => store.getItem(key)) ?? "[]");
  if (typed !== undefined && (over === input.defaultValue || !input.defaultValue)) input.value = typed;
  check(input);
  input.addEventListener("input", () => {
    remember((store) => store.setItem(key, JSON.stringify([input.value, input.defaultValue])));
    check(input);
    report();
  });
}
report();

document.getElementById("download").addEventListener("click", () => {
  const wrong = filled().find((input) => !isNumber(input.value.trim()));
  if (wrong) {
    const number = sections.indexOf(wrong.closest("section"));
    if (chooser) chooser.selectedIndex = number;
    showSection(number);
    wrong.focus();
    progress.textContent = `${wrong.getAttribute("aria-label")} is not a number`;
    return;
  }
  const rows = filled().map((input) =>
    [cell(input.dataset.id), cell(input.dataset.question), input.value.trim().replace(",", ".")].join(","));
  const text = ["\ufeffessay_id,question_id,grade", ...rows, ""].join("\r\n");
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([text], { type: "text/csv" }));
  link.download = "grades.csv";
  link.click();
});

// Marks are kept in this browser, in a "book" for each class and question.
// A book is used without asking only if it is surely this class's. Any other that has marks for
// these essays is offered, so that no mark is lost or given in silence.
const SAME_QUESTION = 0.5; // of its words: an edited question, and not another one
const USUAL_HIGHEST = 100, FAR_ABOVE = 3; // with no maximum given, a higher mark is questioned
const progress = document.getElementById("progress");
const inputsOf = (parent) => [...parent.querySelectorAll("input[data-key]")];
const numberIn = (text) => (/^[+-]?(\d+[.,]?\d*|[.,]\d+)$/.test(text) ? Number(text.replace(",", ".")) : NaN);
const books = new Map(); // by section
let isKept = true;

function stored(action) {
  try {
    return action(localStorage);
  } catch {
    isKept = false;
    return null;
  }
}
const read = (key) => JSON.parse(stored((store) => store.getItem(key)));
const write = (key, value) => stored((store) => store.setItem(key, JSON.stringify(value)));
const keyOf = (input, book = books.get(input.closest("section"))) => `lsa-index-mark:${book}:${input.dataset.key}`;
const allBooks = () => (stored(Object.keys) ?? []).filter((key) => key.startsWith("lsa-index-book:"));

function isSameQuestion(one, other) {
  const [ours, theirs] = [one, other].map((text) => new Set(text.toLowerCase().match(/[\p{L}\p{N}]+/gu)));
  const shared = [...ours].filter((word) => theirs.has(word)).length;
  return shared >= SAME_QUESTION * Math.max(ours.size, theirs.size);
}

function openBook(section) {
  const { origin, questionId } = section.dataset, question = section.querySelector("h2").textContent;
  const essays = inputsOf(section).map((input) => input.dataset.key), present = new Set(essays);
  const isOurs = (book) => book.origin === origin && book.questionId === questionId
    && isSameQuestion(book.question, question) && book.essays.every((key) => present.has(key));
  const name = allBooks().find((key) => isOurs(read(key))) ?? `lsa-index-book:${Math.random().toString(36).slice(2)}`;
  write(name, { ...read(name), origin, questionId, question, essays });
  books.set(section, name);
}

// `known` has the grades that the teacher's file had, or got from a download, at the time of typing.
// Any other grade in that file is newer than what was typed here.
function show(input) {
  const kept = read(keyOf(input)), inFile = input.defaultValue;
  const isNewer = kept && inFile && !kept.known.includes(numberIn(inFile));
  if (isKept) input.value = kept && !isNewer ? kept.typed : inFile;
  const other = isNewer ? kept.typed : inFile;
  input.dataset.remark = other && numberIn(other) !== numberIn(input.value)
    ? (isNewer ? `You typed ${other} here before` : `Your grades file has ${other}`) : "";
}

function keep(input, downloaded = []) {
  const known = [...read(keyOf(input))?.known ?? [], numberIn(input.defaultValue), ...downloaded];
  write(keyOf(input), { typed: input.value, known: [...new Set(known)] });
}

function check(section) {
  const inputs = inputsOf(section), outOf = numberIn(section.querySelector(".out-of").value.trim());
  const values = inputs.map((input) => numberIn(input.value.trim()));
  const ranked = values.filter((value) => value > 0).sort((a, b) => a - b);
  const limit = ranked.length > 3 ? FAR_ABOVE * ranked.at(-2) : USUAL_HIGHEST;
  inputs.forEach((input, n) => {
    const value = values[n], text = input.value.trim();
    const error = !text ? "" : Number.isNaN(value) ? "Not a number" : value > outOf ? `Above ${outOf}` : "";
    const isOdd = value < 0 || (Number.isNaN(outOf) && value > limit);
    input.toggleAttribute("data-odd", isOdd);
    input.setAttribute("aria-invalid", Boolean(error));
    input.nextElementSibling.textContent = error || (isOdd ? `Is ${text} right?` : input.dataset.remark);
  });
}

function report() {
  const inputs = inputsOf(document), count = inputs.filter((input) => input.value.trim()).length;
  const warning = isKept ? "" : ". This browser will not keep them, so download before you close";
  progress.textContent = `${count} of ${inputs.length} marked${warning}`;
  sections.forEach(check);
}

function showAll() {
  inputsOf(document).forEach(show);
  for (const [section, book] of books) {
    if (isKept) section.querySelector(".out-of").value = read(book)?.outOf ?? "";
  }
  report();
}

function offerOthers(section) {
  const own = books.get(section), offer = section.querySelector(".offer");
  const sources = [
    ...allBooks().filter((book) => book !== own && ![...books.values()].includes(book))
      .filter((book) => isSameQuestion(read(book).question, read(own).question) || read(book).questionId === read(own).questionId)
      .map((book) => [book, read(book).question, (input) => read(keyOf(input, book))?.typed]),
    ["1.0", read(own)?.question, (input) => read(`lsa-index:${input.dataset.oldKey}`)?.[0]],
  ];
  const empty = inputsOf(section).filter((input) => !input.value && !read(keyOf(input)));
  const [name, question, markOf] = sources.find(([name, , markOf]) =>
    !read(own)?.declined?.includes(name) && empty.some(markOf)) ?? [];
  offer.hidden = !name;
  if (!name) return;
  const found = empty.filter(markOf);
  offer.querySelector("span").textContent =
    `This browser has ${found.length} of your marks for the same answers, from another report on “${question}”.`;
  offer.onclick = ({ target }) => {
    if (!target.matches("button")) return;
    for (const input of target.value === "use" ? found.filter((input) => !input.value) : []) {
      input.value = markOf(input);
      keep(input);
    }
    write(own, { ...read(own), declined: [...read(own).declined ?? [], name] });
    report();
    offerOthers(section);
  };
}

function cell(text) {
  return `"${(/^\s*[=+\-@]/.test(text) ? "'" + text : text).replaceAll('"', '""')}"`;
}

function download() {
  showAll(); // with what other tabs have typed
  const wrong = document.querySelector("input[aria-invalid=true]");
  if (wrong) {
    goTo(wrong.closest("tr"));
    progress.textContent = `${wrong.getAttribute("aria-label")} is ${wrong.nextElementSibling.textContent.toLowerCase()}`;
    return;
  }
  const odd = inputsOf(document).filter((input) => input.hasAttribute("data-odd"));
  if (odd.length && !confirm(`Some marks look wrong: ${odd.map((input) => input.value).join("; ")}. Download them as they are?`)) {
    return goTo(odd[0].closest("tr"));
  }
  const rows = inputsOf(document).filter((input) => input.value.trim()).map((input) => {
    const mark = numberIn(input.value.trim());
    if (read(keyOf(input))) keep(input, [mark]);
    return [cell(input.closest("tr").dataset.id), cell(input.closest("section").dataset.questionId), mark].join(",");
  });
  const text = ["\ufeffessay_id,question_id,grade", ...rows, ""].join("\r\n");
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([text], { type: "text/csv" }));
  link.download = "grades.csv";
  link.click();
}

sections.forEach(openBook);
showAll();
sections.forEach(offerOthers);
addEventListener("storage", showAll);
document.getElementById("download").addEventListener("click", download);
document.addEventListener("input", ({ target }) => {
  const book = books.get(target.closest("section"));
  if (target.matches(".out-of")) write(book, { ...read(book), outOf: target.value });
  else if (target.dataset.key) {
    keep(target);
    show(target);
  } else return;
  report();
});

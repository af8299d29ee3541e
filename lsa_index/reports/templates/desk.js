// The class list: choosing a question, sorting, and opening an essay beside the list.
const sections = [...document.querySelectorAll("section")];
const chooser = document.getElementById("question");

function openEssay(row) {
  const desk = row.closest(".desk");
  desk.querySelector("[aria-current]")?.removeAttribute("aria-current");
  desk.querySelector("article:not([hidden])")?.setAttribute("hidden", "");
  row.setAttribute("aria-current", "true");
  document.getElementById(row.dataset.essay).hidden = false;
  if (desk.getBoundingClientRect().top < 0) desk.scrollIntoView();
}

function showSection(number) {
  sections.forEach((section, n) => { section.hidden = n !== number; });
}

function sortBy(header) {
  const body = header.closest("table").tBodies[0];
  const direction = header.getAttribute("aria-sort") === "ascending" ? -1 : 1;
  const numeric = header.classList.contains("number");
  const collator = new Intl.Collator(undefined, { numeric: true });
  const value = (row) => {
    const cell = row.cells[header.cellIndex];
    const text = (cell.querySelector("input")?.value ?? cell.textContent).trim();
    const number = parseFloat(text.replace(",", "."));
    return numeric ? (Number.isNaN(number) ? -1e9 : number) : text;
  };
  const rows = [...body.rows].map((row) => [value(row), row]);
  rows.sort(([a], [b]) => direction * (numeric ? a - b : collator.compare(a, b)));
  body.replaceChildren(...rows.map(([, row]) => row));
  for (const other of header.parentNode.cells) other.removeAttribute("aria-sort");
  header.setAttribute("aria-sort", direction === 1 ? "ascending" : "descending");
}

for (const section of sections) {
  const list = section.querySelector(".list");
  const body = list.tBodies[0];
  list.tHead.addEventListener("click", (event) => sortBy(event.target.closest("th")));
  body.addEventListener("focusin", (event) => openEssay(event.target.closest("tr")));
  body.addEventListener("click", (event) => {
    event.preventDefault();
    openEssay(event.target.closest("tr"));
  });
  body.addEventListener("keydown", (event) => {
    const row = event.target.closest("tr");
    const down = event.key === "ArrowDown" || (event.key === "Enter" && event.target.matches("input"));
    const next = down ? row.nextElementSibling : event.key === "ArrowUp" && row.previousElementSibling;
    if (next) {
      event.preventDefault();
      next.querySelector(event.target.tagName).focus();
    }
  });
  section.querySelector(".points")?.addEventListener("click", (event) => {
    if (!event.target.hash) return;
    event.preventDefault();
    body.querySelector(`[data-essay="${event.target.hash.slice(1)}"] a`).focus();
  });
}
chooser?.addEventListener("change", () => showSection(chooser.selectedIndex));
showSection(chooser?.selectedIndex ?? 0);

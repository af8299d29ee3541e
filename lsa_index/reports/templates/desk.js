// The class list: choosing a question, searching, sorting, and opening an essay beside the list.
// The address keeps the place, so that a reload, a link and Back all return to it.
const sections = [...document.querySelectorAll("section")];
const chooser = document.getElementById("question");
const openRow = (section) => section.querySelector(".list [aria-current]");
const shownRows = (section) => [...section.querySelectorAll(".list tbody tr:not([hidden])")];
const plain = (text) => text.normalize("NFKD").replace(/[\u0300-\u036f]/g, "").toLowerCase();
const entrance = (row) => row.querySelector("a");

function openEssay(row) {
  const section = row.closest("section"), desk = row.closest(".desk");
  for (const other of sections) other.hidden = other !== section;
  if (chooser) chooser.selectedIndex = sections.indexOf(section);
  if (row !== openRow(section)) {
    openRow(section)?.removeAttribute("aria-current");
    desk.querySelector("article:not([hidden])")?.setAttribute("hidden", "");
    row.setAttribute("aria-current", "true");
    document.getElementById(row.dataset.essay).hidden = false;
    if (desk.getBoundingClientRect().top < 0) desk.scrollIntoView();
    // Beside the list, the best paragraph can come into view while the list stays in its place.
    const isBeside = getComputedStyle(desk).display === "grid";
    if (isBeside) desk.querySelector("article:not([hidden]) .best")?.scrollIntoView({ block: "nearest" });
  }
  history.replaceState(null, "", `#${row.dataset.essay}`);
}

function goTo(row) {
  if (row.hidden) narrow(row.closest("section"), "", null);
  openEssay(row);
  entrance(row).focus();
}

// `point` is a button that stands for those who missed a key point, or null.
function narrow(section, text, point) {
  section.querySelector("[type=search]").value = text;
  for (const button of section.querySelectorAll("[data-missed]")) {
    button.setAttribute("aria-pressed", button === point);
  }
  const wanted = plain(text.trim()), missed = point && new Set(point.dataset.missed.split(" "));
  const rows = [...section.querySelectorAll(".list tbody tr")];
  for (const row of rows) {
    const name = plain(`${row.cells[0].textContent} ${row.dataset.id}`);
    row.hidden = !name.includes(wanted) || Boolean(missed && !missed.has(row.dataset.essay));
  }
  const count = shownRows(section).length;
  section.querySelector(".found").textContent =
    wanted || point ? `${count} of ${rows.length}${point ? `, ${point.dataset.meaning}` : ""}` : "";
  section.querySelector(".everyone").hidden = !(wanted || point);
  if (count && openRow(section).hidden) openEssay(shownRows(section)[0]);
}

function sortBy(header) {
  const body = header.closest("table").tBodies[0];
  const direction = header.getAttribute("aria-sort") === "ascending" ? -1 : 1;
  const numeric = header.classList.contains("number");
  const collator = new Intl.Collator(undefined, { numeric: true });
  const value = (row) => {
    const cell = row.cells[header.cellIndex];
    const text = cell.textContent.trim();
    const number = parseFloat(text.replace(",", "."));
    return numeric ? (Number.isNaN(number) ? -1e9 : number) : text;
  };
  const rows = [...body.rows].map((row) => [value(row), row]);
  rows.sort(([a], [b]) => direction * (numeric ? a - b : collator.compare(a, b)));
  body.replaceChildren(...rows.map(([, row]) => row));
  for (const other of header.parentNode.cells) other.removeAttribute("aria-sort");
  header.setAttribute("aria-sort", direction === 1 ? "ascending" : "descending");
}

function onListKey(event, section) {
  const { key, target } = event, row = target.closest("tr"), rows = shownRows(section);
  const step = { ArrowUp: -1, ArrowDown: 1 }[key];
  const pages = { PageUp: -0.8, PageDown: 0.8 }[key];
  if (step) (rows[rows.indexOf(row) + step] ?? row).querySelector(target.tagName).focus();
  else if (pages) scrollBy(0, pages * innerHeight);
  else if (key === "Escape" || (key === "ArrowRight" && target.matches("a"))) {
    const essay = document.getElementById(row.dataset.essay);
    essay.focus();
    essay.querySelector(".best")?.scrollIntoView({ block: "nearest" });
  } else return;
  event.preventDefault();
}

// An address names an essay, one of its paragraphs, or another part of the page.
const rowOf = (hash) => document.querySelector(`[data-essay="${CSS.escape(hash.slice(1).replace(/-p\d+$/, ""))}"]`);

function visit(hash) {
  const row = rowOf(hash), part = document.getElementById(hash.slice(1));
  if (row) goTo(row);
  if (!part || part.matches("article")) return;
  if (!row) openEssay(openRow(part.closest("section")));
  if (part.matches("details")) part.open = true;
  (part.querySelector("summary") ?? part).focus();
  part.scrollIntoView({ block: row ? "center" : "start" });
  history.replaceState(null, "", hash);
}

for (const section of sections) {
  const list = section.querySelector(".list"), search = section.querySelector("[type=search]");
  const body = list.tBodies[0], pressed = () => section.querySelector("[data-missed][aria-pressed=true]");
  list.tHead.addEventListener("click", (event) => sortBy(event.target.closest("th")));
  body.addEventListener("focusin", ({ target }) => openEssay(target.closest("tr")));
  body.addEventListener("keydown", (event) => onListKey(event, section));
  search.addEventListener("input", () => narrow(section, search.value, pressed()));
  search.addEventListener("keydown", (event) => {
    if (event.key === "Enter" && shownRows(section).length) goTo(shownRows(section)[0]);
  });
  section.addEventListener("keydown", ({ key, target }) => {
    if (target.matches("article, .paragraph") && ["Escape", "ArrowLeft"].includes(key)) entrance(openRow(section)).focus();
  });
  section.addEventListener("click", (event) => {
    const { target } = event, link = target.closest("a[href^='#']"), point = target.closest("[data-missed]");
    if (point || target.matches(".everyone")) {
      narrow(section, "", point === pressed() ? null : point);
      return goTo(openRow(section));
    }
    const row = target.closest(".list tbody tr");
    if (!link && !row) return;
    event.preventDefault();
    if (row) {
      goTo(row);
      return section.querySelector("article:not([hidden]) .best")?.scrollIntoView({ block: "nearest" });
    }
    const from = link.closest("details[id]");
    if (from) history.replaceState(null, "", `#${from.id}`);
    history.pushState(null, "", location.href); // so that Back returns here
    visit(link.getAttribute("href"));
  });
}

function showPlace() {
  visit(location.hash);
  if (chooser) chooser.selectedIndex = sections.findIndex((section) => !section.hidden);
}

// Another question opens with the same student.
chooser?.addEventListener("change", () => {
  const student = openRow(sections.find((section) => !section.hidden)).dataset.id;
  const section = sections[chooser.selectedIndex];
  history.pushState(null, "", location.href);
  openEssay(shownRows(section).find((row) => row.dataset.id === student) ?? openRow(section));
});
addEventListener("popstate", showPlace);
addEventListener("pageshow", showPlace);

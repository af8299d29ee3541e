// Only a page of the list is ever drawn, so that it stays quick with any number of pairs.
const PAGE = 100;
const { items, pairs, rows, columns } = JSON.parse(document.getElementById("data").textContent);
const [search, clear, count, body, more] = ["search", "clear", "count", "pairs", "more"].map((id) => document.getElementById(id));
const heat = document.querySelector(".heat tbody");
const haystack = items.map((item) => item.join(" ").toLowerCase());
let chosen = null;
let shown = PAGE;

function addItem(row, [label, ontology, id]) {
  const cell = row.insertCell();
  const source = Object.assign(document.createElement("small"), { className: "soft", textContent: ontology });
  cell.title = id;
  cell.append(label, " ", source);
}

function draw() {
  const words = search.value.toLowerCase().split(/\s+/).filter(Boolean);
  const inCell = (a, b) => chosen.row.has(a) && chosen.column.has(b);
  const found = pairs.filter(([a, b, , terms]) =>
    (!chosen || inCell(a, b) || inCell(b, a)) &&
    words.every((word) => haystack[a].includes(word) || haystack[b].includes(word) || terms.includes(word)));
  body.replaceChildren();
  for (const [a, b, score, terms] of found.slice(0, shown)) {
    const row = body.insertRow();
    addItem(row, items[a]);
    addItem(row, items[b]);
    Object.assign(row.insertCell(), { className: "number", textContent: score.toFixed(3) });
    row.insertCell().textContent = terms;
  }
  count.textContent = `${Math.min(shown, found.length)} of ${found.length} pairs`;
  more.hidden = found.length <= shown;
  clear.hidden = !chosen;
}

function choose(button) {
  heat.querySelector("[aria-pressed=true]")?.setAttribute("aria-pressed", "false");
  button?.setAttribute("aria-pressed", "true");
  const cell = button?.parentNode;
  chosen = cell && { row: new Set(rows[cell.parentNode.sectionRowIndex]), column: new Set(columns[cell.cellIndex - 1]) };
  shown = PAGE;
  draw();
}

heat.querySelector("button")?.setAttribute("tabindex", "0");
heat.addEventListener("click", (event) => {
  if (!event.target.matches("button")) return;
  choose(event.target);
  count.scrollIntoView({ block: "center" });
});
heat.addEventListener("keydown", (event) => {
  const [down, right] = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] }[event.key] ?? [];
  const cell = event.target.parentNode;
  const next = heat.rows[cell.parentNode.sectionRowIndex + down]?.cells[cell.cellIndex + right]?.querySelector("button");
  if (next) {
    event.preventDefault();
    next.focus();
  }
});
search.addEventListener("input", () => { shown = PAGE; draw(); });
clear.addEventListener("click", () => choose(null));
more.addEventListener("click", () => { shown += PAGE; draw(); });
draw();

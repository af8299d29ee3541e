// The address holds the view: a search, one item, a part of the map, or the items with no
// neighbour. So Back and a reload show the same. Only a page of the list is drawn at a time.
const PAGE = 25;
const byId = (id) => document.getElementById(id);
const { items, asked, pairs, rows, columns } = JSON.parse(byId("data").textContent);
const [search, body, heading] = ["search", "pairs", "view"].map(byId);
const heat = document.querySelector(".heat");
const made = (tag, properties) => Object.assign(document.createElement(tag), properties);
const plain = (text) => text.replace(/([a-z])([A-Z])/g, "$1 $2").toLowerCase().replace(/[_\s]+/g, " ").trim();
const names = items.map(([label]) => plain(label));
const neighbours = items.map(() => []);
for (const pair of pairs) neighbours[pair[0]].push(pair);
const firstOf = (item) => neighbours[item][0] ?? [item];
const byScore = (list) => list.sort((a, b) => b[2] - a[2]);
const groupName = (group) => items[group[0]][0] + (group.length > 1 ? ` and ${group.length - 1} more` : "");
let listed = [], shown = PAGE;

function once(list) {
  const seen = new Set();
  return list.filter(([a, b]) => !seen.has(`${b} ${a}`) && seen.add(`${a} ${b}`));
}

// The item's own neighbours, and then the others that have it as one of theirs.
function around(item) {
  const own = new Set(neighbours[item].map((pair) => pair[1]));
  const others = pairs.filter(([a, b]) => b === item && !own.has(a)).map(([a, b, ...rest]) => [b, a, ...rest]);
  const all = byScore([...neighbours[item], ...others]);
  return all.length ? all : [[item]];
}

// The whole name goes first, and then the shortest names that have the words.
function found(text) {
  const wanted = plain(text), words = wanted.split(" "), iri = text.trim().toLowerCase();
  const has = (n) => words.every((word) => names[n].includes(word)) || items[n][2].toLowerCase().includes(iri);
  const rank = (n) => (names[n] === wanted ? 0 : ` ${names[n]} `.includes(` ${wanted} `) ? 1 : 2);
  const places = [...items.keys()].filter(has).sort((a, b) => rank(a) - rank(b) || names[a].length - names[b].length);
  const isAsked = new Set(asked);
  return places.map((n) => (isAsked.has(n) ? firstOf(n) : around(n)[0]));
}

function viewOf(place) {
  const row = rows[place.get("row")], column = columns[place.get("column")], item = items[place.get("item")];
  if (item) return [`Neighbours of ${item[0]} (${item[1]})`, around(Number(place.get("item")))];
  if (place.get("find")) return [`Names with “${place.get("find")}”, each with its nearest neighbour`, found(place.get("find"))];
  if (place.has("lonely")) return ["With no neighbour", asked.filter((n) => !neighbours[n].length).map((n) => [n])];
  if (row && column) {
    const [ours, theirs] = [new Set(row), new Set(column)], inside = (a, b) => ours.has(a) && theirs.has(b);
    return [`${groupName(row)}, against ${groupName(column)}`, once(byScore(pairs.filter(([a, b]) => inside(a, b) || inside(b, a))))];
  }
  const group = row ?? column;
  if (group) return [groupName(group), group.length > 1 ? group.map((n) => around(n)[0]) : around(group[0])];
  return ["The nearest pairs", once(byScore([...pairs]))];
}

function addItem(row, item) {
  const [label, ontology, title] = items[item];
  row.insertCell().append(made("a", { href: `#item=${item}`, textContent: label, title }), " ", made("small", { className: "soft", textContent: ontology }));
}

function drawRows() {
  for (const [a, b, score, reason, terms] of listed.slice(body.rows.length, shown)) {
    const row = body.insertRow();
    addItem(row, a);
    if (b === undefined) {
      row.append(made("td", { colSpan: 3, className: "soft", textContent: "no neighbour" }));
      continue;
    }
    addItem(row, b);
    row.append(made("td", { className: "number", textContent: score.toFixed(2) }), made("td", { textContent: [reason, terms].filter(Boolean).join(": ") }));
  }
  byId("count").textContent = `${body.rows.length} of ${listed.length} rows.`;
  byId("more").hidden = listed.length <= shown;
}

function draw() {
  const view = location.hash.slice(1), place = new URLSearchParams(view);
  [heading.textContent, listed] = viewOf(place);
  if (search.value.trim() !== (place.get("find") ?? "")) search.value = place.get("find") ?? "";
  heat?.querySelector("[aria-current]")?.removeAttribute("aria-current");
  heat?.querySelector(`[data-view="${CSS.escape(view)}"]`)?.setAttribute("aria-current", "true");
  byId("all").hidden = !view;
  shown = PAGE;
  body.replaceChildren();
  drawRows();
}

function focusInMap(button) {
  heat.querySelector("[tabindex='0']")?.setAttribute("tabindex", "-1");
  button.tabIndex = 0;
  button.focus();
}

heat?.querySelector("tbody button").setAttribute("tabindex", "0");
heat?.addEventListener("click", ({ target }) => {
  if (!target.matches("button")) return;
  focusInMap(target);
  location.hash = target.dataset.view;
});
heat?.addEventListener("keydown", (event) => {
  const [down, right] = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] }[event.key] ?? [];
  let cell = event.target.parentNode;
  if (down === undefined) return;
  event.preventDefault();
  do cell = heat.rows[cell.parentNode.rowIndex + down]?.cells[cell.cellIndex + right];
  while (cell && !cell.firstElementChild);
  if (cell) focusInMap(cell.firstElementChild);
});
search.addEventListener("input", () => {
  const address = `#${search.value.trim() ? new URLSearchParams({ find: search.value.trim() }) : ""}`;
  history[location.hash.startsWith("#find=") ? "replaceState" : "pushState"](null, "", address);
  draw();
});
byId("to-map")?.addEventListener("click", () => heat.querySelector("[tabindex='0']").focus());
byId("more").addEventListener("click", () => {
  const first = shown;
  shown += 4 * PAGE;
  drawRows();
  body.rows[first].querySelector("a").focus();
});
addEventListener("hashchange", () => { draw(); heading.focus(); });
addEventListener("pageshow", draw);
draw();

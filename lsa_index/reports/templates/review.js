// Decisions are kept in the browser, by pair, so they outlast a reload and a new run.
const PAGE = 100;
const SIGNS = { "skos:exactMatch": ["=", "the same as"], "skos:broadMatch": ["<", "narrower than"], "skos:narrowMatch": [">", "broader than"] };
const byId = (id) => document.getElementById(id);
const { key, head, pairs } = JSON.parse(byId("data").textContent);
const [body, show, search] = ["pairs", "show", "search"].map(byId);
const made = (tag, properties) => Object.assign(document.createElement(tag), properties);
const idOf = (pair) => [...pair.ends, pair.predicate].join(" ");
const labelsOf = (pair) => pair.cards.map((card) => card.label);
const signsOf = (pair) => SIGNS[pair.predicate] ?? ["~", "related to"];
let decisions = {}, listed = [], current = null, shown = PAGE;
const steps = []; // each decision of this visit: its pair, and the decision that it replaced

function load() {
  try {
    decisions = JSON.parse(localStorage.getItem(key)) ?? decisions;
  } catch {
    byId("unsaved").hidden = false;
  }
}

// Taking back a decision from an earlier run leaves the pair undecided, as a near miss is.
function statusOf(pair) {
  const own = decisions[idOf(pair)];
  return own || (own === "" && pair.lines[pair.status] && pair.status !== "match" ? "near-miss" : pair.status);
}

// The pairs that want the same entity as an equivalence which a person accepted.
function takenEnds() {
  const accepted = pairs.filter((pair) => statusOf(pair) === "accepted" && pair.predicate === "skos:exactMatch");
  const places = (pair) => pair.ends.map((iri, side) => `${iri} ${pair.sources[1 - side]}`);
  const taken = new Set(accepted.flatMap(places));
  return (pair) => statusOf(pair) !== "accepted" && places(pair).some((place) => taken.has(place));
}

function drawRow(pair) {
  const row = made("tr", { pair });
  const name = made("button", { type: "button", className: "link", textContent: labelsOf(pair).join(` ${signsOf(pair)[0]} `) });
  name.tabIndex = pair === current ? 0 : -1;
  row.append(made("th", { scope: "row" }), made("td", { className: "number", textContent: pair.score.toFixed(2) }));
  row.append(made("td", { className: statusOf(pair), textContent: statusOf(pair).replace("-", " ") }));
  row.cells[0].append(name);
  if (pair === current) row.setAttribute("aria-current", "true");
  return row;
}

function drawPair() {
  byId("pair").hidden = !current;
  if (!current) return;
  byId("claim").textContent = `Is ${labelsOf(current).join(` ${signsOf(current)[1]} `)}?`;
  byId("reason").textContent = `${current.status === "dropped" ? "Dropped, because" : "Why:"} ${current.reason}.${current.opinion ? ` The model says: ${current.opinion}.` : ""}`;
  byId("rivals").textContent = "You accepted another match for one of these two, so this pair is left out of the download.";
  byId("rivals").hidden = statusOf(current) !== "match" || !takenEnds()(current);
  document.querySelectorAll(".cards > div").forEach((card, side) => {
    const { label, facts } = current.cards[side];
    card.querySelector("h4").textContent = label;
    card.querySelector("dl").replaceChildren(...facts.flatMap(([name, text]) => [made("dt", { textContent: name }), made("dd", { textContent: text })]));
  });
}

function draw(focus) {
  shown = Math.max(shown, listed.indexOf(current) + 1);
  body.replaceChildren(...listed.slice(0, shown).map(drawRow));
  byId("more").hidden = listed.length <= shown;
  const decided = pairs.filter((pair) => ["accepted", "rejected"].includes(statusOf(pair))).length;
  byId("count").textContent = `${listed.length} of ${pairs.length} pairs are shown. ${decided} decided.`;
  drawPair();
  history.replaceState(null, "", `#${current ? pairs.indexOf(current) : ""}`);
  if (focus) body.querySelector("[aria-current] button")?.focus();
}

function filter() {
  const wanted = search.value.trim().toLowerCase();
  listed = pairs.filter((pair) => (!show.value || statusOf(pair) === show.value) && [...labelsOf(pair), ...pair.ends].join(" ").toLowerCase().includes(wanted));
  current = listed.includes(current) ? current : listed[0] ?? null;
  shown = PAGE;
  draw(false);
}

function move(step, focus = true) {
  current = listed[listed.indexOf(current) + step] ?? current;
  draw(focus);
}

function store(pair, decision) {
  load(); // another tab may have added some
  const before = decisions[idOf(pair)];
  decisions[idOf(pair)] = decision;
  try {
    localStorage.setItem(key, JSON.stringify(decisions));
  } catch {
    byId("unsaved").hidden = false;
  }
  return before;
}

function decide(decision, focus) {
  if (!current) return;
  steps.push([current, store(current, decision)]);
  move(decision ? 1 : 0, focus);
}

function undo(focus) {
  if (!steps.length) return;
  const [pair, before] = steps.pop();
  store(pair, before);
  if (listed.includes(pair)) current = pair;
  draw(focus);
}

function download() {
  load();
  const isTaken = takenEnds();
  const isLeftOut = (pair) => statusOf(pair) === "match" && (!byId("undecided").checked || isTaken(pair));
  const lines = pairs.map((pair) => (isLeftOut(pair) ? "" : pair.lines[statusOf(pair)] ?? ""));
  const href = URL.createObjectURL(new Blob([head, ...lines], { type: "text/tab-separated-values" }));
  made("a", { href, download: "reviewed.sssom.tsv" }).click();
}

addEventListener("keydown", (event) => {
  if (event.target.matches("input[type=search], select") || event.ctrlKey || event.metaKey || event.altKey) return;
  const decision = { a: "accepted", x: "rejected", c: "" }[event.key.toLowerCase()];
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (step) move(step);
  else if (event.key.toLowerCase() === "u") event.repeat || undo(true);
  else if (decision !== undefined) event.repeat || decide(decision, true);
  else return;
  event.preventDefault();
});
body.addEventListener("click", ({ target }) => {
  current = target.closest("tr").pair;
  draw(true);
});
for (const button of document.querySelectorAll("[data-decision]")) {
  button.addEventListener("click", () => decide(button.dataset.decision, false));
}
byId("undo").addEventListener("click", () => undo(false));
byId("download").addEventListener("click", download);
byId("more").addEventListener("click", () => { shown += PAGE; draw(false); });
show.addEventListener("change", filter);
search.addEventListener("input", filter);
addEventListener("storage", () => { load(); draw(false); });
load();
current = pairs[Number(location.hash.slice(1))] ?? null;
filter();

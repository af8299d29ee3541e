// The chosen key point, and its evidence in the essay.
import { say, send } from "./pages.js";

const points = () => [...document.querySelectorAll(".point")];
let place = 0, passage = null;

export const chosen = () => points()[place];

function paint() {
  place = Math.max(0, Math.min(place, points().length - 1));
  points().forEach((point, n) => point.toggleAttribute("data-chosen", n === place));
  const marks = [...document.querySelectorAll("#text mark")];
  const own = marks.filter((mark) => JSON.parse(mark.dataset.points).includes(chosen()?.dataset.point));
  marks.forEach((mark) => mark.toggleAttribute("data-chosen", own.includes(mark)));
  return own[0];
}

export function choose(next) {
  place = next;
  paint()?.scrollIntoView({ block: "nearest" });
  chosen()?.focus({ preventScroll: true });
  chosen()?.scrollIntoView({ block: "nearest" });
}

export const move = (step) => choose(place + step);

// After a verdict: the next point that is not confirmed, or else the next one.
// A group is gone, and the next has its place.
export function advance() {
  const all = points();
  const next = [...all.slice(place), ...all.slice(0, place)].find((p) => !p.matches(".confirmed"));
  choose(next ? all.indexOf(next) : place + 1);
}

// The server counts characters, and JavaScript counts two for some of them.
function offset(paragraph, node, at) {
  const before = new Range();
  before.selectNodeContents(paragraph);
  if (paragraph.contains(node)) before.setEnd(node, at);
  const copy = before.cloneContents();
  copy.querySelectorAll("sup").forEach((label) => label.remove());
  return [...copy.textContent].length;
}

function selected() {
  const selection = getSelection();
  if (selection.isCollapsed) return null;
  const range = selection.getRangeAt(0);
  const spans = [...document.querySelectorAll("#text .paragraph p")].map((p, n) => {
    if (!range.intersectsNode(p)) return null;
    const start = p.contains(range.startContainer) ? offset(p, range.startContainer, range.startOffset) : 0;
    const end = offset(p, range.endContainer, range.endOffset);
    return start < end ? [n + 1, start, end] : null;
  }).filter(Boolean);
  return spans.length ? spans : null;
}

function pickSentence() {
  const dialog = document.getElementById("sentences");
  dialog.returnValue = "";
  dialog.showModal();
  const first = dialog.querySelector("[name=span]:checked") ?? dialog.querySelector("[name=span]");
  if (first) first.checked = true;
  first?.focus();
  return new Promise((resolve) => dialog.addEventListener("close", () => {
    resolve(dialog.returnValue && dialog.querySelector(":checked").value);
  }, { once: true }));
}

// It may not ask while later keys wait, as they were not typed for its question.
export async function giveEvidence(form, mayAsk) {
  const spans = selected() ?? passage;
  passage = null;
  if (spans?.length > 1) return say("Select a passage inside one paragraph.", true);
  const span = spans ? JSON.stringify(spans[0]) : mayAsk && await pickSentence();
  if (!span) return;
  form.elements.evidence.value = span;
  if (await send(form, form.querySelector("[value=evidence]"))) getSelection().removeAllRanges();
  choose(place);
}

// A tap on the button may end the selection before the click comes.
document.addEventListener("pointerdown", (event) => {
  if (event.target.closest("#rubric")) passage = selected() ?? passage;
  else passage = null;
});
document.addEventListener("click", (event) => {
  if (event.target.closest("#to-doubtful")) {
    choose(points().findIndex((each) => each.matches(".doubtful")));
    return say("This one needs your own decision.");
  }
  const point = event.target.closest(".point");
  if (point && point !== chosen()) {
    place = points().indexOf(point);
    paint()?.scrollIntoView({ block: "nearest" });
  }
});
// With a pointer the point is chosen on the click, as choosing moves what is under it.
document.addEventListener("keyup", (event) => {
  const point = event.key === "Tab" && document.activeElement.closest(".point");
  if (point) {
    place = points().indexOf(point);
    paint();
  }
});
document.addEventListener("shown", ({ detail }) => {
  if (!detail.isNew) return paint();
  place = 0;
  passage = null;
  if (document.querySelector(".groups .point")) {
    paint();
    chosen().focus({ preventScroll: true }); // the key point's text stays in view
  } else if (points().length) advance();
  else (document.querySelector("[name=total]") ?? document.getElementById("main")).focus({ preventScroll: true });
  document.querySelector("[name=total]:focus")?.select();
});

// After an undo, the next key is for the point that was undone.
document.addEventListener("saved", ({ detail }) => {
  const undone = points().findIndex((point) => detail.points?.some((key) => point.id === `point-${key}`));
  if (undone >= 0) choose(undone);
});

// A passage that she has unticked stays so, whichever group it is in later.
const unticked = new Set();
document.addEventListener("change", ({ target }) => {
  if (target.dataset.member) unticked[target.checked ? "delete" : "add"](target.dataset.member);
});
for (const type of ["shown", "saved"]) {
  document.addEventListener(type, () => {
    for (const box of document.querySelectorAll("[data-member]")) box.checked = !unticked.has(box.dataset.member);
  });
}

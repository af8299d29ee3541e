// What clicks, typing and keys do. A key presses the control that has it as `data-key`.
import "./drop.js";
import { inTurn, isEdited, look, markEdited, narrow, send, visit } from "./pages.js";
import { advance, chosen, giveEvidence, move } from "./points.js";
import { endRun, isInRun, isSentence } from "./sentences.js";

const TYPING = "textarea, select, input:not([type=checkbox], [type=radio], [type=file])";
const entered = new Set(); // text boxes that Enter is saving
const methodOf = (form) => form?.getAttribute("method") ?? "get";

async function press(control) {
  if (control.matches("input, textarea")) {
    control.focus();
    if (control.matches("input")) control.select();
    else control.setSelectionRange(control.value.length, control.value.length);
  } else if (control.matches("a[download]")) control.click();
  else if (control.matches("a")) await visit(control.getAttribute("href"));
  else if (control.matches("[data-dialog]")) document.getElementById(control.dataset.dialog).showModal();
  else if (control.matches("[data-print]")) print();
  else if (control.matches("[data-evidence]")) await giveEvidence(control.form, keysWaiting < 2);
  else if (control.matches("[data-add-phrase]")) await addPhrase(control.form);
  else await submit(control.form, control);
}

async function submit(form, { name, value }) {
  if (await send(form, { name, value }) && name === "choice") advance();
}

async function addPhrase(form) {
  const [box, list] = [form.elements.text, form.querySelector("[data-reuse]")];
  if (!list.value) return list.focus();
  box.value = [box.value.trim(), list.value].filter(Boolean).join("\n");
  markEdited(form);
  await send(form);
}

const save = async (form) => !isEdited(form) || (form.reportValidity() && await send(form));

document.addEventListener("click", (event) => {
  const control = event.target.closest("a[href]:not([download], [target], .skip), button[type=button]");
  if (event.detail > 1 && event.target.closest("[name=choice]")) {
    event.preventDefault(); // a double click's second half would be for whatever moved under it
  } else if (event.target.closest(".skip")) {
    event.preventDefault();
    document.getElementById("main").focus();
  } else if (control && !(event.ctrlKey || event.metaKey || event.shiftKey)) {
    event.preventDefault();
    inTurn(() => press(control));
  }
});

document.addEventListener("submit", (event) => {
  const form = event.target, button = event.submitter, box = document.activeElement;
  if (methodOf(form) === "dialog" || form.matches("[data-download]")) return;
  event.preventDefault();
  if (form.matches("[data-on-submit]")) inTurn(() => look(form, button));
  else if (methodOf(form) === "get") inTurn(() => narrow(form));
  else if (button && !button.hidden) {
    const { name, value } = button; // now, as an earlier step may yet change the button
    inTurn(() => submit(form, { name, value }));
  } else {
    entered.add(box);
    inTurn(() => enter(box)).then(() => entered.delete(box));
    if (document.querySelector(".marking")) box.blur(); // the next key is no longer for this box
  }
});

// Enter in a text box saves it, and gives the keys back to the key points.
async function enter(box) {
  const { form } = box, next = () => form.matches("[data-then-next]") && document.getElementById("next");
  if (!await save(form)) (isEdited(form) ? box : chosen())?.focus();
  else if (next()) await press(next());
  else if (form.elements.mark) advance();
  else move(0);
}

document.addEventListener("input", ({ target }) => {
  if (!target.form || target.matches("[data-reuse], [data-download] *, [data-on-submit] *")) return;
  if (methodOf(target.form) === "post") markEdited(target.form);
  if (methodOf(target.form) === "get") inTurn(() => narrow(target.form));
});
document.addEventListener("change", ({ target }) => {
  if (!target.form?.matches("[data-autosave]") || target.matches("[data-reuse]")) return;
  if (target.type === "file") markEdited(target.form);
  const { form } = target;
  if (!entered.has(target)) inTurn(() => released.then(() => save(form)));
});

// A box saves when a click leaves it. The page must not change until that click has ended.
let released = Promise.resolve();
document.addEventListener("mousedown", ({ target }) => {
  if (!target.closest("button, a")) return;
  released = new Promise((resolve) => {
    for (const type of ["mouseup", "dragend", "contextmenu"]) addEventListener(type, resolve, { once: true });
  });
});

function controlFor(key) {
  const fits = (control) => control.dataset.key === key && !control.disabled;
  const all = [...document.querySelectorAll("[data-key]")].filter(fits);
  return all.find((control) => (control.closest(".point") ?? chosen()) === chosen());
}

// A key that was pressed while the page was busy may turn out to be for a text box.
async function typeInto(box, key) {
  if (key === "Enter" && box.matches("input")) return enter(box);
  if (key === "Escape") {
    leave(box);
    return box.form.matches("[data-autosave]") && save(box.form); // before the keys that follow
  }
  if (key === "Backspace") document.execCommand("delete");
  else if (key.length === 1 || key === "Enter") document.execCommand("insertText", false, key === "Enter" ? "\n" : key);
}

function leave(box) {
  box.blur();
  move(0);
}

let keysWaiting = 0;
const lower = (key) => (key.length === 1 ? key.toLowerCase() : key);
const isLetter = (key) => /^\p{L}$/u.test(key);
// No number has a letter, so this box was opened by the first letter of a word.
const isMisplaced = (box, key, time) => box.matches("[inputmode=decimal]") && (isLetter(key) || key === " ") && isInRun(time) && !isEdited(box.form);

async function act(key, { shiftKey, ctrlKey, metaKey, timeStamp }) {
  const control = controlFor(lower(key)), step = { ArrowUp: -1, ArrowDown: 1 }[key], box = document.activeElement;
  if (ctrlKey || metaKey) return control && press(control);
  if (isMisplaced(box, key, timeStamp)) {
    leave(box);
    return isSentence(key, timeStamp, 2);
  }
  if (box.matches(TYPING)) {
    endRun();
    return typeInto(box, key);
  }
  const isStray = isLetter(key) ? shiftKey || !control : key.length === 1 && !control && isInRun(timeStamp);
  if (await isSentence(key, timeStamp, isStray ? 1 : 0)) return;
  if (step) move(step);
  else if (control) await press(control);
}

document.addEventListener("keydown", (event) => {
  const { target } = event, essay = document.getElementById("essay"), picker = document.querySelector("#sentences[open]");
  const isPlain = !(event.ctrlKey || event.metaKey), undoing = lower(event.key) === "z" && (event.shiftKey ? "r" : "u");
  const key = isPlain ? event.key : undoing;
  if (!key || event.altKey) return;
  if (picker && isPlain && isLetter(key)) picker.close(); // the e was part of a word
  if (document.querySelector("dialog[open]")) return endRun();
  // Keys stay in order: while some wait their turn, the later ones wait too.
  if (target.matches(TYPING) && !keysWaiting && !isMisplaced(target, key, event.timeStamp)) {
    endRun();
    if (key === "Escape" && essay) leave(target);
    return;
  }
  if (/^(Enter| )$/.test(key) && !keysWaiting && !isInRun(event.timeStamp) && target.matches("a, button, summary, input")) return;
  const scroll = essay && { PageUp: -0.8, PageDown: 0.8 }[key];
  const isStep = /^Arrow(Up|Down)$/.test(key) && chosen() && target !== essay;
  const isBusy = "waiting" in document.body.dataset || isInRun(event.timeStamp);
  const isAhead = isBusy && /^(.|Enter|Escape|Backspace|Arrow(Left|Right))$/u.test(key);
  if (scroll) essay.scrollBy(0, scroll * essay.clientHeight);
  else if (isStep || (!event.repeat && (isAhead || isLetter(key) || controlFor(lower(key))))) {
    keysWaiting += 1;
    inTurn(() => act(key, event)).then(() => { keysWaiting -= 1; });
  } else return;
  event.preventDefault();
});

document.dispatchEvent(new CustomEvent("shown", { detail: { isNew: true } }));

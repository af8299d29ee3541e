// Tells commands from a sentence that is typed outside a text box.
// A sentence may start with letters that are commands, so those are taken back.
import { say, send, shownAt, visit } from "./pages.js";

const WORD_MS = 1200; // the longest pause inside a sentence
let run = null; // the letters that were typed with no pause

export const isInRun = (time) => Boolean(run) && time < run.ends;
export const endRun = () => { run = null; };

document.addEventListener("saved", ({ detail }) => {
  if (run && !run.strays && detail.reverse) run.reversals.push(detail.reverse);
});
document.addEventListener("pointerdown", endRun);

async function takeBack({ reversals, start }) {
  const count = reversals.length;
  while (reversals.length) await send(document.getElementById("history"), { name: reversals.pop(), value: "yes" });
  if (shownAt !== start) await visit(start);
  return count;
}

// Gives true for a key that is part of a sentence, and so must do nothing.
// `doubt` is 0 for a command, 1 for a key that may be a slip, and 2 for one that cannot be.
export async function isSentence(key, time, doubt) {
  if (!isInRun(time)) run = { reversals: [], start: shownAt, strays: 0, last: "" };
  const own = run, isLetter = /^\p{L}$/u.test(key);
  // A step after an undo would end its redo, so "un" must be known as a word at once.
  const goesOn = isLetter && (own.last === " " || own.last + key === "un");
  own.strays += goesOn ? 1 : Math.max(doubt, own.strays && isLetter ? 0.5 : 0);
  Object.assign(own, { ends: time + WORD_MS, last: key.toLowerCase() });
  if (key.length > 1 || !(isLetter || own.strays)) endRun();
  if (!own.strays || /^(Escape|Arrow)/.test(key)) return false;
  if (own.strays >= 2) own.isTakenBack ||= await takeBack(own) > 0;
  if (document.getElementById("essay")) {
    say(`To write a comment, press f first.${own.isTakenBack ? " What those letters changed was undone." : ""}`);
  }
  return true;
}

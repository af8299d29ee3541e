// A question from the server, such as which of two values to keep.

const element = (name, textContent, more = {}) => Object.assign(document.createElement(name), { textContent, ...more });

// Gives the choice, or undefined if the user closes the question.
export function choose({ text, shown, choices }) {
  const dialog = document.getElementById("ask");
  dialog.querySelector("h2").textContent = text;
  dialog.querySelector("dl").replaceChildren(...shown.flatMap(([caption, value]) => [element("dt", caption), element("dd", value)]));
  dialog.querySelector(".buttons").replaceChildren(...choices.map(({ label }, value) => element("button", label, { value })));
  dialog.returnValue = "";
  dialog.showModal();
  dialog.querySelector("h2").focus(); // so that a key which was meant for the page chooses nothing
  return new Promise((resolve) => dialog.addEventListener("close", () => resolve(choices[dialog.returnValue]), { once: true }));
}

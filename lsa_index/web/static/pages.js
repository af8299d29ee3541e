// Talks to the server, one step at a time, so that each key acts on what the one before it did.
import { morph } from "./morph.js";

const BUSY_MS = 150, IDLE_MS = 1500; // between questions to the server about changes
const UNREACHABLE = "The app is not answering, so nothing was saved. Start it again, and then repeat this.";
const page = () => document.getElementById("page");
const edited = new Set(); // forms with text that is not saved yet
let queue = Promise.resolve(), waiting = 0, fading;
let shownAt = location.href; // after Back, the address is already another page's

export function say(text, isError = false) {
  document.getElementById("saved").textContent = isError ? "" : text;
  document.getElementById("refused").textContent = isError ? text : "";
  clearTimeout(fading);
  if (!isError) fading = setTimeout(() => say("", true), 2500 + 60 * text.length);
}

export function inTurn(step) {
  document.body.dataset.waiting = ++waiting;
  queue = queue.then(step).catch((error) => {
    say(error.message, true);
  }).finally(() => {
    if (!--waiting) delete document.body.dataset.waiting;
  });
  return queue;
}

export const markEdited = (form) => edited.add(form);
export const isEdited = (form) => edited.has(form);
const hasUnsaved = () =>
  [...edited].some((form) => form.isConnected && !form.matches("[data-disposable]"));

const ask = (...request) => fetch(...request).catch(() => {
  throw new Error(UNREACHABLE);
});

async function load(address) {
  const response = await ask(address);
  const fresh = new DOMParser().parseFromString(await response.text(), "text/html");
  return [fresh, response];
}

function announce(isNew) {
  document.dispatchEvent(new CustomEvent("shown", { detail: { isNew } }));
}

async function refresh({ answered = null, byUser = true } = {}) {
  const [fresh, response] = await load(shownAt);
  if (!response.ok) throw new Error(fresh.querySelector(".notice")?.textContent ?? UNREACHABLE);
  const isKept = (element) =>
    (edited.has(element) && element !== answered) || (!byUser && element.matches("[data-still]"));
  morph(page(), fresh.getElementById("page"), isKept);
  if (location.href === shownAt) history.replaceState(null, "", response.url);
  shownAt = response.url;
  document.title = fresh.title;
  announce(response.redirected);
}

export async function visit(address, { isBack = false } = {}) {
  for (const form of isBack ? [...edited] : []) {
    if (form.matches("[data-autosave]")) await send(form);
  }
  if (hasUnsaved() && !confirm("What you typed here is not saved. Leave it?")) {
    if (isBack) history.pushState(null, "", shownAt);
    return;
  }
  const [fresh, response] = await load(address);
  if (!isBack) history.pushState(null, "", response.url);
  shownAt = response.url;
  edited.clear();
  page().replaceWith(fresh.getElementById("page"));
  document.title = fresh.title;
  document.getElementById("refused").textContent = "";
  scrollTo(0, 0);
  announce(true);
}

// A search or a choice, which changes only the address.
export async function narrow(form) {
  const query = new URLSearchParams([...new FormData(form)].filter(([, value]) => value));
  history.replaceState(null, "", `${form.getAttribute("action")}?${query}`);
  shownAt = location.href;
  await refresh();
}

const typed = (form) => JSON.stringify([...new FormData(form)].map(([, value]) => value.name ?? value));

function checkSize(files) {
  const { mostBytes, mostFiles } = document.body.dataset;
  if (files.length > mostFiles || files.reduce((sum, file) => sum + file.size, 0) > mostBytes) {
    throw new Error(`That is past the limit of ${mostBytes / 2 ** 30} GB, or ${mostFiles} files. Add it in parts.`);
  }
}

// Gives true once the server has it on the disk.
// `button` has a name and a value, and `dropped` are files, each with its path.
export async function send(form, button = null, dropped = []) {
  if (!form.isConnected || (form.dataset.confirm && !confirm(form.dataset.confirm))) return false;
  const body = new FormData(form), sent = typed(form);
  if (button?.name) body.append(button.name, button.value);
  for (const [path, file] of dropped) body.append("files", file, path);
  for (const box of document.querySelectorAll("[data-shared]:checked")) body.append(box.name, box.value);
  body.append("place", shownAt.slice(location.origin.length + (page().dataset.root ?? "").length));
  const files = body.getAll("files").filter((file) => file.name);
  checkSize(files);
  if (files.length) say("Adding the files…");
  const response = await ask(form.getAttribute("action"), { method: "POST", body });
  const reply = await response.json().catch(() => ({ error: `Nothing was saved (${response.statusText}).` }));
  const isSettled = (response.ok && typed(form) === sent) || form.matches(".drop");
  if (isSettled) edited.delete(form);
  if (reply.go && reply.go !== location.pathname + location.search) await visit(reply.go);
  else if (response.ok || response.status === 409) await refresh({ answered: form });
  if (isSettled && !edited.has(form)) form.reset();
  say(reply.error || reply.warning || reply.message || "", !response.ok || Boolean(reply.warning));
  return response.ok;
}

async function poll() {
  const root = page().dataset.root;
  let isBusy = false;
  if (root && !waiting && !document.hidden) {
    try {
      const response = await fetch(`${root}state`), state = await response.json();
      isBusy = state.doing || state.is_learning;
      const doing = document.getElementById("doing");
      if (doing && state.doing) doing.textContent = state.doing;
      if (!response.ok) say(state.error, true);
      else if (root === page().dataset.root && state.revision !== page().dataset.revision) {
        await inTurn(() => refresh({ byUser: false }));
      }
    } catch {
      // The app has stopped. The next change will say so.
    }
  }
  schedule(isBusy || waiting);
}

let timer;
function schedule(isBusy) {
  clearTimeout(timer);
  timer = setTimeout(poll, isBusy ? BUSY_MS : IDLE_MS);
}

document.addEventListener("shown", () => schedule("busy" in page().dataset));
addEventListener("popstate", () => {
  const address = location.href;
  inTurn(() => visit(address, { isBack: true }));
});
addEventListener("beforeunload", (event) => {
  if (hasUnsaved()) event.preventDefault();
});
schedule(true);

// Talks to the server, one step at a time, so that each key acts on what the one before it did.
import { choose } from "./asking.js";
import { morph } from "./morph.js";

const BUSY_MS = 150, IDLE_MS = 1500; // between questions to the server about changes
const UNREACHABLE = "The app is not answering, so nothing was saved. Start it again, and then repeat this.";
const page = () => document.getElementById("page");
const edited = new Set(); // forms with text that is not saved yet
let queue = Promise.resolve(), waiting = 0, questions = 0, fading;
const TAB = crypto.randomUUID(); // undo takes back this tab's own steps
export let shownAt = location.href; // after Back, the address is already another page's

export function say(text, isError = false) {
  document.getElementById("saved").textContent = isError ? "" : text;
  document.getElementById("refused").textContent = isError ? text : "";
  clearTimeout(fading);
  if (!isError) fading = setTimeout(() => say("", true), 2500 + 60 * text.length);
}

// A step is dropped if the server asks a question first, as it was not meant for what follows.
export function inTurn(step) {
  const asked = questions;
  document.body.dataset.waiting = ++waiting;
  queue = queue.then(() => asked === questions && step()).catch((error) => {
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

// An address starts with a token, which is new at each start of the app. The newest tab leaves it
// in storage that only this port can read, so that a tab which was left open works again.
const tokenOf = (address) => new URL(address, location.href).pathname.split("/")[1];
function stored(action) {
  try {
    return action(localStorage);
  } catch {
    return null; // storage is switched off
  }
}
stored((storage) => storage.setItem("token", tokenOf(location.href)));

function ask(address, request = {}) {
  const token = stored((storage) => storage.getItem("token")) ?? tokenOf(address);
  return fetch(address.replace(tokenOf(address), token), { ...request, headers: { "X-Tab": TAB } }).catch(() => {
    throw new Error(UNREACHABLE);
  });
}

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

async function saveEdited() {
  for (const form of [...edited]) {
    if (form.matches("[data-autosave]") && form.checkValidity()) await send(form);
  }
}

export async function visit(address, { isBack = false } = {}) {
  await saveEdited();
  const [fresh, response] = await load(address);
  if (hasUnsaved() && !confirm("What you typed here is not saved. Leave it?")) {
    if (isBack) history.pushState(null, "", shownAt);
    return;
  }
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

// A query that is worked out only when it is sent. The page stays where it was scrolled to.
export async function look(form, button) {
  const top = scrollY;
  await visit(`${form.getAttribute("action")}?${new URLSearchParams(new FormData(form, button))}`);
  scrollTo(0, top);
}

const typed = (form) => JSON.stringify([...new FormData(form)].map(([, value]) => value.name ?? value));

async function checkSize(files) {
  const { mostBytes, mostFiles } = document.body.dataset;
  const bytes = files.reduce((sum, file) => sum + file.size, 0);
  if (files.length > mostFiles || bytes > mostBytes) {
    throw new Error(`That is past the limit of ${mostBytes / 2 ** 30} GB, or ${mostFiles} files. Add it in parts.`);
  }
  const { error } = await (await ask(`/${tokenOf(shownAt)}/room?bytes=${bytes}`)).json().catch(() => ({}));
  if (error) throw new Error(error);
}

// Sends a form until the server has no more questions. Gives null if the user drops what she typed.
async function post(address, body) {
  for (;;) {
    const response = await ask(address, { method: "POST", body });
    const reply = await response.json().catch(() => ({ error: `Nothing was saved (${response.statusText}).` }));
    if (reply.ask) questions += 1;
    const choice = reply.ask && await choose(reply.ask);
    if (!choice) return { ...reply, ok: response.ok, isOutdated: response.status === 409 && !reply.ask };
    if (!choice.name) return null;
    body.append(choice.name, choice.value);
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
  if (files.length) {
    await checkSize(files);
    say("Adding the files…");
  }
  const reply = await post(form.getAttribute("action"), body);
  const isSettled = !reply || (reply.ok && typed(form) === sent) || form.matches(".drop");
  if (isSettled) edited.delete(form);
  // A form that was refused keeps what it was showing, so sending it again overwrites nothing.
  if (reply?.go && reply.go !== location.pathname + location.search) await visit(reply.go);
  else if (!reply || reply.ok || reply.isOutdated) await refresh({ answered: reply?.ok ? form : null });
  if (isSettled && !edited.has(form)) form.reset();
  if (!reply) return false;
  say(reply.error || reply.warning || reply.message || "", !reply.ok || Boolean(reply.warning));
  if (reply.ok) document.dispatchEvent(new CustomEvent("saved", { detail: reply }));
  return reply.ok;
}

async function poll() {
  const root = page().dataset.root;
  let isBusy = false;
  if (root && !waiting && !document.hidden) {
    try {
      const response = await ask(`${root}state`), state = await response.json();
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

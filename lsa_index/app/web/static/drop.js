// Files and folders that are dropped on a form.
import { inTurn, send } from "./pages.js";

const asPromise = (call) => new Promise((resolve, reject) => call(resolve, reject));

async function filesIn(entry) {
  if (entry.isFile) return [[entry.fullPath, await asPromise((...ends) => entry.file(...ends))]];
  const reader = entry.createReader(), found = [];
  for (let some; (some = await asPromise((...ends) => reader.readEntries(...ends))).length;) {
    for (const inner of some) found.push(...await filesIn(inner));
  }
  return found.length ? found : [[`${entry.fullPath}/`, new File([], "")]];
}

const hasFiles = (event) => event.dataTransfer.types.includes("Files");

// Anywhere else, the browser would leave the app to show the file.
document.addEventListener("dragover", (event) => {
  if (!hasFiles(event) || event.target.matches("form:not(.drop) [type=file]")) return;
  event.preventDefault();
  event.dataTransfer.dropEffect = event.target.closest(".drop") ? "copy" : "none";
});
document.addEventListener("drop", (event) => {
  const form = event.target.closest(".drop");
  if (!form || !hasFiles(event)) return;
  event.preventDefault();
  const items = [...event.dataTransfer.items].filter((item) => item.kind === "file");
  const found = items.map((item) => [item.webkitGetAsEntry(), item.getAsFile()]);
  inTurn(async () => {
    const lists = found.map(([entry, file]) => entry?.isDirectory ? filesIn(entry) : [[file.name, file]]);
    await send(form, null, (await Promise.all(lists)).flat());
  });
});

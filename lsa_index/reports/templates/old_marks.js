// Reports of releases 1 and 2 kept typed marks in the browser. This offers them for download.

function read(key) {
  try {
    return JSON.parse(localStorage.getItem(key));
  } catch {
    return null;
  }
}

function storedKeys() {
  try {
    return Object.keys(localStorage);
  } catch {
    return []; // storage is switched off
  }
}

const cell = (text) => `"${(/^\s*[=+\-@]\D/.test(text) ? "'" + text : text).replaceAll('"', '""')}"`;

// Each report had a "book" of its own. Another class may have the same answers, so they stay apart.
function booksFor(section) {
  const books = storedKeys().filter((key) => key.startsWith("lsa-index-book:")).map((book) => [
    read(book)?.question, (row) => read(`lsa-index-mark:${book}:${row.dataset.key}`)?.typed,
  ]);
  const first = [section.querySelector("h2").textContent, (row) => read(`lsa-index:${row.dataset.oldKey}`)?.[0]];
  return [...books, first];
}

for (const section of sections) {
  for (const [question, markOf] of booksFor(section)) {
    const marked = [...section.querySelectorAll("tr[data-key]")].filter((row) => markOf(row)?.trim());
    if (!marked.length) continue;
    const rows = marked.map((row) => [row.dataset.id, section.dataset.questionId, markOf(row).trim()].map(cell).join(","));
    const text = ["\ufeffessay_id,question_id,grade", ...rows, ""].join("\r\n");
    const link = Object.assign(document.createElement("a"), { textContent: "Download them", download: "grades.csv" });
    link.href = URL.createObjectURL(new Blob([text], { type: "text/csv" }));
    const notice = Object.assign(document.createElement("p"), { className: "notice" });
    notice.append(`Marks that you typed for these essays, in a report on “${question}”, are still in this browser: ${marked.length}. `, link, ", and give the file as --grades.");
    section.querySelector(".overview").before(notice);
  }
}

// Makes the page match a newer copy of itself, keeping focus, scrolling, selection and typed text.

// The user opens these, and the server does not know.
const isUsers = (element, name) => name === "open" && element.matches("details, dialog");

function copyAttributes(old, fresh) {
  for (const { name } of [...old.attributes]) {
    if (!fresh.hasAttribute(name) && !isUsers(old, name)) old.removeAttribute(name);
  }
  for (const { name, value } of fresh.attributes) {
    if (old.getAttribute(name) !== value && !isUsers(old, name)) old.setAttribute(name, value);
  }
}

const idOf = (node) => node.getAttribute?.("id") ?? "";

export function morph(old, fresh, isKept) {
  if (old.nodeType !== Node.ELEMENT_NODE) {
    if (old.nodeValue !== fresh.nodeValue) old.nodeValue = fresh.nodeValue;
    return;
  }
  if (isKept(old) || old.isEqualNode(fresh)) return;
  copyAttributes(old, fresh);
  const wanted = new Set([...fresh.childNodes].map(idOf));
  const byId = new Map();
  for (const child of [...old.childNodes].filter(idOf)) {
    if (wanted.has(idOf(child))) byId.set(idOf(child), child);
    else child.remove();
  }
  let place = old.firstChild;
  for (const child of [...fresh.childNodes]) {
    const match = idOf(child) ? byId.get(idOf(child)) : place && !idOf(place) ? place : null;
    // What has no id, and stands before the match, is gone. Moving the match would blur it.
    while (match && place !== match && !idOf(place)) {
      place = place.nextSibling;
      place.previousSibling.remove();
    }
    if (match?.nodeName !== child.nodeName) {
      old.insertBefore(child, place);
      continue;
    }
    if (match === place) place = place.nextSibling;
    else old.insertBefore(match, place);
    morph(match, child, isKept);
  }
  while (place) {
    const next = place.nextSibling;
    place.remove();
    place = next;
  }
}

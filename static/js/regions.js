// Applies a frame to the page by changing only what differs, so that focus, typing and a tap under way survive.
import { guarding } from "./taps.js";

const unplaced = new Map(); // regions that have arrived before their parent lists them

export function parse(html) {
  return Object.assign(document.createElement("template"), { innerHTML: html }).content.firstElementChild;
}

const find = (id) => document.getElementById(id) ?? unplaced.get(id);

function arrange(parent, children) {
  const wanted = new Set(children);
  const unwanted = [...parent.childNodes].filter((child) => !wanted.has(child));
  for (const child of unwanted) child.remove();
  let next = parent.firstChild;
  for (const child of children) {
    // Moving a button would cancel a tap on it, so the text between elements is moved instead.
    while (child instanceof Element && next instanceof Text) next = next.nextSibling;
    if (child === next) next = next.nextSibling;
    else parent.insertBefore(child, next);
  }
}

function copyAttributes(old, fresh) {
  const names = new Set([...old.getAttributeNames(), ...fresh.getAttributeNames()]);
  names.delete("open"); // whether a <details> is open is the reader's choice
  for (const name of names) {
    const value = fresh.getAttribute(name);
    if (value === null) old.removeAttribute(name);
    else if (value !== old.getAttribute(name)) old.setAttribute(name, value);
  }
}

/** Nodes are paired by this and not by place, or a clock that appears would unseat the buttons after it. */
const kindOf = (node) => node.id || node.nodeName;

function byKind(nodes) {
  const found = new Map([...nodes].map((node) => [kindOf(node), []]));
  for (const node of nodes) found.get(kindOf(node)).push(node);
  return found;
}

/** Gives the node that should stand in the page: the old one brought up to date, if it can be. */
function morph(old, fresh) {
  if (old?.nodeName !== fresh.nodeName) return fresh;
  if (old.nodeType !== Node.ELEMENT_NODE) {
    if (old.nodeValue !== fresh.nodeValue) old.nodeValue = fresh.nodeValue;
    return old;
  }
  copyAttributes(old, fresh);
  if (old.hasAttribute("data-inner")) return old;
  const unpaired = byKind(old.childNodes);
  const counterpart = (child) => unpaired.get(kindOf(child))?.shift();
  const children = [...fresh.childNodes].map((child) => morph(counterpart(child), child));
  arrange(old, children);
  return old;
}

function patch({ put = {}, order: childrenById = {} }) {
  const focused = document.activeElement;
  for (const [id, html] of Object.entries(put)) {
    const old = find(id);
    const current = morph(old, parse(html));
    if (current !== old) old?.replaceWith(current);
    if (!current.isConnected) unplaced.set(id, current);
  }
  for (const [id, children] of Object.entries(childrenById)) {
    const region = find(id);
    const inner = region?.matches("[data-inner]") ? region : region?.querySelector("[data-inner]");
    if (inner) arrange(inner, children.map(find).filter(Boolean));
  }
  for (const [id, region] of unplaced) {
    if (region.isConnected) unplaced.delete(id);
  }
  if (focused?.isConnected && focused !== document.activeElement) focused.focus({ preventScroll: true });
  document.dispatchEvent(new Event("drawn"));
}

export const apply = (frame) => guarding(() => patch(frame));

export const merge = (earlier, later) => ({
  whole: earlier?.whole || later.whole,
  put: { ...earlier?.put, ...later.put },
  order: { ...earlier?.order, ...later.order },
});

// What every page has: times, countdowns, copy buttons, and the two ways of speaking up.
import { arrive } from "./taps.js";

export const all = (selector, root = document) => [...root.querySelectorAll(selector)];

/** Listens on the document, so that it outlives any redrawing of the element. */
export function on(type, selector, handle) {
  document.addEventListener(type, (event) => {
    const element = event.target.closest?.(selector);
    if (element) handle(element, event);
  });
}

/** Runs now, and again whenever live regions have been redrawn. */
export function whenDrawn(decorate) {
  decorate();
  document.addEventListener("drawn", decorate);
}

/** A browser may refuse storage, and nothing kept there is worth failing for. */
export const memory = {
  get(key) {
    try {
      return JSON.parse(localStorage.getItem(key));
    } catch {
      return null;
    }
  },
  set(key, value) {
    try {
      localStorage.setItem(key, JSON.stringify(value));
    } catch {}
  },
};

let toastTimer;
export function toast(text) {
  const element = document.getElementById("toast");
  element.textContent = text;
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => (element.textContent = ""), 2000 + 50 * text.length);
}

export function ask(consequences) {
  const dialog = document.getElementById("ask");
  const items = consequences.map((textContent) => Object.assign(document.createElement("li"), { textContent }));
  dialog.querySelector("ul").replaceChildren(...items);
  dialog.returnValue = "";
  dialog.showModal();
  all("button", dialog).forEach(arrive);
  return new Promise((answer) => dialog.addEventListener("close", () => answer(dialog.returnValue === "yes"), { once: true }));
}

/** Plain http on a LAN has no navigator.clipboard, and this older way works everywhere. */
export function copy(text) {
  const focused = document.activeElement;
  const area = Object.assign(document.createElement("textarea"), { value: text, readOnly: true, className: "offstage" });
  document.body.append(area);
  area.select();
  area.setSelectionRange(0, text.length);
  const copied = document.execCommand("copy");
  area.remove();
  focused?.focus({ preventScroll: true });
  toast(copied ? "Copied" : "This browser will not copy. Select the text instead.");
  return copied;
}

let wakeLock = null;

async function takeWakeLock() {
  if (wakeLock && !wakeLock.released) return;
  try {
    wakeLock = await navigator.wakeLock?.request("screen"); // plain http has none
  } catch {} // the next tap asks again
}

/** Safari grants the lock only inside a tap, and every browser lets go of it whenever the page is hidden. */
export function stayAwake() {
  takeWakeLock();
  for (const type of ["click", "touchend", "keydown", "visibilitychange"]) document.addEventListener(type, takeWakeLock, true);
}

/** A signal that gives up on a request. Safari has no ready-made one before 16. */
export function timeLimit(milliseconds) {
  const controller = new AbortController();
  setTimeout(() => controller.abort(), milliseconds);
  return controller.signal;
}

/** A stream's audience did not ask for the stillness that the streamer's own system does. */
export function wantsStillness() {
  const isOverlay = document.body.classList.contains("overlay");
  return !isOverlay && matchMedia("(prefers-reduced-motion: reduce)").matches;
}

let skew = 0;
export const setServerTime = (seconds) => (skew = seconds - Date.now() / 1000);
export const serverTime = () => Date.now() / 1000 + skew;

function countDown() {
  for (const clock of all("[data-until]")) {
    const left = Math.max(0, Math.ceil(clock.dataset.until - serverTime()));
    if (clock.textContent !== `${left} s`) clock.textContent = `${left} s`;
    clock.classList.toggle("short", left <= 5);
  }
}

const MOMENT = { weekday: "short", day: "numeric", month: "long", year: "numeric", hour: "numeric", minute: "2-digit", timeZoneName: "short" };
function showLocalTimes() {
  for (const time of all("time[datetime]")) {
    const style = "day" in time.dataset ? { dateStyle: "long" } : MOMENT;
    time.textContent = new Date(time.dateTime).toLocaleString([], style);
  }
}

/** The server acts once on each copy of a form. This makes it a new copy, to be acted on again. */
export function renew(form) {
  if (!form.elements.once) form.append(Object.assign(document.createElement("input"), { type: "hidden", name: "once" }));
  form.elements.once.value = Math.random().toString(36).slice(2);
}
addEventListener("pageshow", ({ persisted }) => {
  if (persisted) all("form[method=post]:not(#act)").forEach(renew);
});

if (document.body.dataset.now) {
  setServerTime(Number(document.body.dataset.now));
  setInterval(countDown, 200);
  whenDrawn(countDown);
}
whenDrawn(showLocalTimes);
document.documentElement.classList.add("scripted");
on("click", "[data-copy]", ({ dataset }) => copy(dataset.copy));
on("click", "[data-copy-from]", ({ dataset }) => copy(document.getElementById(dataset.copyFrom).value));
on("click", "[data-print]", () => print());
on("click", "[data-back]", () => history.back());

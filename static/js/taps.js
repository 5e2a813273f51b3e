// A tap counts only if it was aimed: not on a control that has just appeared, changed or moved, and not twice.

const CONTROLS = "button, a[href], summary, .picks label";
// On the crowd's page, a stray tap can get only a pick wrong, or enter a knight.
const GUARDED = document.getElementById("act") ? CONTROLS : ".crowd button[data-pick], .doors button";
const NOTICING_MS = 350; // nobody sees a new control and aims at it in less
const DOUBLE_TAP_MS = 450;
const LATE_TAP_MS = 650; // a slow second tap, on whatever has taken the first one's place

const resting = new Set();
let finger = { x: -1, y: -1, at: 0 };
let isSpoilt = false;
let lastPointerType = "";

/** Safari's clicks do not say what made them, so the press before is asked. */
export const isTouch = () => lastPointerType === "touch";

const covers = (box, { x, y }) => x >= box.left && x < box.right && y >= box.top && y < box.bottom;

/** Not so if another control hides it, as the ploys hide the links that scroll behind them. */
function isUnderFinger(control) {
  if (!covers(control.getBoundingClientRect(), finger)) return false;
  const uppermost = document.elementFromPoint(finger.x, finger.y)?.closest(CONTROLS);
  return !uppermost || uppermost === control;
}

/** An animation, because redrawing the control leaves it alone. Nothing moves, so reduced motion has no say. */
function rest(control, duration) {
  const pause = control.animate({ pointerEvents: ["none", "none"] }, duration);
  resting.add(pause);
  pause.onfinish = () => resting.delete(pause);
}

export function arrive(control) {
  if (!isUnderFinger(control)) return rest(control, NOTICING_MS);
  isSpoilt = true;
  const lateTapWindow = Math.min(LATE_TAP_MS, finger.at + LATE_TAP_MS - Date.now());
  rest(control, Math.max(NOTICING_MS, lateTapWindow));
}

/** Two equal dice are entered by tapping one button twice. */
export const isDie = (control) => /^bouts\.advance\?.*&face=/.test(control.value ?? "");

/** A bout's step changes with every move, and leaves a button meaning what it did. */
function meaningOf(control) {
  if (control.hasAttribute("href")) return control.getAttribute("href");
  if (!control.value) return "";
  return `${control.value.replace(/&step=\d+/, "")} ${control.textContent}`;
}

function controlsOnScreen(selector = GUARDED) {
  const shown = new Map();
  for (const control of document.querySelectorAll(selector)) {
    const box = control.getBoundingClientRect();
    const isOnScreen = box.height > 0 && box.bottom > 0 && box.top < innerHeight;
    if (isOnScreen && !control.disabled) shown.set(control, { box, meaning: meaningOf(control) });
  }
  return shown;
}

/** Each die adds to the card above the buttons, which would walk them away from the herald's finger. */
function holdDiceStill(before) {
  for (const [control, { box }] of before) {
    const isAimedAt = isDie(control) && control.offsetParent && covers(box, finger);
    if (isAimedAt) scrollBy({ top: control.getBoundingClientRect().top - box.top, behavior: "instant" });
  }
}

/** Redraws the page, and rests each control that is not what and where it was. */
export function guarding(redraw) {
  const before = controlsOnScreen();
  redraw();
  restWhatChanged(before);
}

function restWhatChanged(before) {
  holdDiceStill(before);
  for (const [control, { box, meaning }] of controlsOnScreen()) {
    const was = before.get(control);
    const middle = { x: box.left + box.width / 2, y: box.top + box.height / 2 };
    if (was?.meaning !== meaning || !covers(was.box, middle)) arrive(control);
  }
}

// News of the guild's link comes by htmx, and pushes the page about too.
addEventListener("htmx:beforeSwap", ({ detail: { target, shouldSwap } }) => {
  if (!shouldSwap || !target.matches("#link-alarm, .sharing")) return;
  const before = controlsOnScreen();
  addEventListener("htmx:afterSwap", () => restWhatChanged(before), { once: true });
});

addEventListener("pointerdown", ({ clientX, clientY, pointerType }) => {
  lastPointerType = pointerType;
  finger = { x: clientX, y: clientY, at: Date.now() };
  // A phone would hand a tap on a resting control to its neighbour.
  isSpoilt = [...resting].some((pause) => pause.playState === "running" && isUnderFinger(pause.effect.target));
}, true);

addEventListener("click", (event) => {
  const isByKeyboard = event.detail === 0;
  if (!isSpoilt || isByKeyboard || !event.target.closest(CONTROLS)) return;
  event.preventDefault();
  event.stopPropagation();
}, true);

addEventListener("submit", ({ submitter }) => {
  if (submitter && !isDie(submitter)) rest(submitter, DOUBLE_TAP_MS);
}, true);

// On a quick line, the second tap lands on the next page.
try {
  const storage = sessionStorage;
  addEventListener("pagehide", () => storage.setItem("finger", JSON.stringify(finger)));
  finger = JSON.parse(storage.getItem("finger")) ?? finger;
} catch {} // a browser may refuse storage
if (Date.now() - finger.at < LATE_TAP_MS) [...controlsOnScreen(CONTROLS).keys()].filter(isUnderFinger).forEach(arrive);

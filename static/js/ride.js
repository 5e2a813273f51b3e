// A jouster's phone.
import { isOffline } from "./live.js";
import { send } from "./buttons.js";
import { all, on, stayAwake, toast, whenDrawn } from "./page.js";
import { skip } from "./scene.js";
import { begin } from "./show.js";
import { horn } from "./sound.js";

const controls = () => document.getElementById("controls");
const input = document.querySelector("#typing input");
const saddle = document.querySelector(".saddle");
const title = document.title;
let last = {};
let holdsStrays = false; // whatever is in the box was meant for an exchange that is over

function summon() {
  if (navigator.userActivation?.hasBeenActive) navigator.vibrate?.([120, 60, 120]); // refused until the page is touched
  horn();
}

/** The keyboard leaves room for a few lines only, and what matters is the last, or the point that it gave. */
function showLastLine() {
  const primer = document.getElementById("primer");
  const isOnTop = primer.open && !primer.hidden && getComputedStyle(primer).order === "-1";
  if (isOnTop) return saddle.scrollTo(0, 0); // the prompt repeats the attack
  all("#lists .live :is(.lines li, .point)").at(-1)?.scrollIntoView({ block: "nearest" });
}

/** Fingers run on after a point has fallen, so the box is emptied then, and once more when the fighter is ready. */
function sweepUp(isPointOver) {
  if (isPointOver || holdsStrays) input.value = "";
  holdsStrays = isPointOver;
}

whenDrawn(() => {
  const { turn, exchange, typing, ready } = controls().dataset;
  const lines = document.querySelector("#lists .live .play")?.dataset.lines;
  const bout = document.querySelector("#lists .live")?.id;
  const isNext = Boolean(document.querySelector(".prospect.urgent"));
  const isCalled = bout && bout !== last.bout;
  const isWarned = isNext && !last.isNext;
  if (isCalled || isWarned) summon();
  if (bout !== last.bout) saddle.scrollTo(0, 0);
  if (lines !== last.lines || exchange !== last.exchange) showLastLine();
  if (typing !== undefined && turn !== last.turn) input.focus();
  if (exchange !== last.exchange || turn !== last.turn) sweepUp(ready === undefined);
  if (holdsStrays && ready !== undefined) sweepUp(false);
  const isAwaited = turn && !controls().querySelector("[aria-pressed=true]");
  if (isAwaited) document.title = `Your move! ${title}`;
  else if (isNext) document.title = `You are next! ${title}`;
  else document.title = title;
  last = { bout, turn, exchange, lines, isNext };
});
addEventListener("resize", showLastLine);
document.addEventListener("playing", () => saddle.scrollTo(0, 0));

on("submit", "#typing", async (form, event) => {
  event.preventDefault();
  const { bout, exchange } = controls().dataset;
  const answered = holdsStrays && input.value.match(/ready\s*$/i);
  const text = answered ? answered[0] : input.value;
  if (answered) holdsStrays = false;
  input.value = "";
  input.focus();
  if (!text.trim()) return;
  if (isOffline()) return toast("You are offline, so that line was dropped.");
  const answer = await send(`bouts.line?${new URLSearchParams({ id: bout, exchange, text })}`);
  if (answer.detail && answer.field !== "exchange") toast(answer.detail);
});

// Typing is the game.
for (const type of ["paste", "drop"]) input.addEventListener(type, (event) => event.preventDefault());
input.addEventListener("beforeinput", (event) => {
  const isPasted = event.inputType.startsWith("insertFrom") && !event.inputType.includes("Composition");
  if (isPasted) event.preventDefault();
});
on("mousedown", ".hands:has([data-typing]) button", (button, event) => event.preventDefault()); // the keyboard stays up
on("click", ".playing .hands", skip);

// On a phone the stage makes way for the ploys, and for the keyboard.
function hasRoom(card) {
  const isTall = matchMedia("(min-height: 800px)").matches;
  const needsKeyboard = card.dataset.game !== "tilt" && !matchMedia("(pointer: fine)").matches;
  return isTall && !needsKeyboard;
}

stayAwake(); // from the start, because the call to the lists comes with no tap to ask in
begin({ rests: hasRoom, lingers: false });

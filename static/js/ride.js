// A jouster's seat: their own bout, and between bouts the lists.
import "./cheers.js";
import "./summons.js";
import { isOffline } from "./live.js";
import { send } from "./buttons.js";
import { all, on, stayAwake, toast, whenDrawn } from "./page.js";
import { skip } from "./scene.js";
import { begin, featured, settle, turn as turnStage } from "./show.js";

const controls = () => document.getElementById("controls");
const input = document.querySelector("#typing input");
const saddle = document.querySelector(".saddle");
const beside = document.querySelector(".beside"); // it scrolls on a wide screen, and the saddle on a narrow one
const ownBout = () => document.querySelector("#lists .live[data-own]");
let last = {};
let watched = ""; // a card's id
let holdsStrays = false; // whatever is in the box was meant for an exchange that is over

function scrollToTop() {
  saddle.scrollTo(0, 0);
  beside.scrollTo(0, 0);
}

/** The keyboard leaves room for a few lines only, and what matters is the last, or the point that it gave. */
function showLastLine() {
  const primer = document.getElementById("primer");
  const isOnTop = primer.open && !primer.hidden && getComputedStyle(primer).order === "-1";
  if (isOnTop) return saddle.scrollTo(0, 0); // the prompt repeats the attack
  all("#lists .live[data-own] :is(.lines li, .point)").at(-1)?.scrollIntoView({ block: "nearest" });
}

/** Fingers run on after a point has fallen, so the box is emptied then, and once more when the fighter is ready. */
function sweepUp(isPointOver) {
  if (isPointOver || holdsStrays) input.value = "";
  holdsStrays = isPointOver;
}

whenDrawn(() => {
  const { turn, exchange, typing, ready } = controls().dataset;
  const lines = ownBout()?.querySelector(".play")?.dataset.lines;
  const bout = ownBout()?.id;
  if (bout !== last.bout) scrollToTop();
  if (lines !== last.lines || exchange !== last.exchange) showLastLine();
  if (typing !== undefined && turn !== last.turn) input.focus();
  if (exchange !== last.exchange || turn !== last.turn) sweepUp(ready === undefined);
  if (holdsStrays && ready !== undefined) sweepUp(false);
  last = { bout, turn, exchange, lines };
});
addEventListener("resize", showLastLine);
document.addEventListener("playing", () => {
  if (ownBout()) saddle.scrollTo(0, 0);
});

// By the key's place, since some keyboards need Shift for a digit.
document.addEventListener("keydown", (event) => {
  const [, digit] = event.code?.match(/^(?:Digit|Numpad)(\d)$/) ?? [];
  const isForBrowser = event.ctrlKey || event.altKey || event.metaKey;
  const isElsewhere = event.target.closest("input, textarea, select, dialog");
  if (!digit || event.repeat || isForBrowser || isElsewhere) return;
  if (document.body.classList.contains("playing")) return skip(); // the buttons are still those of the last pass
  controls().querySelector(`[aria-keyshortcuts="${digit}"]`)?.click();
});

on("click", "[data-watch]", (button) => {
  watched = button.closest(".card").id;
  turnStage();
  document.getElementById("stage").scrollIntoView({ block: "nearest" });
});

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
// The keyboard stays up, even when the second half of a double tap falls through a resting button.
on("mousedown", ".hands:has([data-typing])", (_, event) => {
  if (event.target !== input) event.preventDefault();
});
on("click", ".playing .hands", skip);

const wide = matchMedia("(min-width: 60rem)");
const tall = matchMedia("(min-height: 800px)");
for (const size of [wide, tall]) size.addEventListener("change", settle);

// On a phone the stage makes way for the ploys, and for the keyboard.
function hasRoom() {
  if (wide.matches || !ownBout()) return true;
  const needsKeyboard = "typing" in controls().dataset && !matchMedia("(pointer: fine)").matches;
  return tall.matches && !needsKeyboard;
}

const prefers = (card) => "own" in card.dataset || card.id === watched;

/** Somebody else's pass never keeps a knight from their call. */
function interrupts({ put = {} }) {
  const isOwnScene = featured()?.matches("[data-own]");
  return "controls" in put && !isOwnScene;
}

stayAwake(); // from the start, because the call to the lists comes with no tap to ask in
begin({ prefers, interrupts, rests: hasRoom });

// A jouster's phone.
import { isOffline } from "./live.js";
import { send } from "./orders.js";
import { on, toast, whenDrawn } from "./page.js";
import { skip } from "./scene.js";
import { begin } from "./show.js";
import { horn } from "./sound.js";

const controls = () => document.getElementById("controls");
const input = document.querySelector("#typing input");
const title = document.title;
let last = {};

function summon() {
  navigator.vibrate?.([120, 60, 120]);
  horn();
}

whenDrawn(() => {
  const { turn, exchange, typing } = controls().dataset;
  const now = { bout: document.querySelector("#lists .live")?.id, turn, exchange, isNext: Boolean(document.querySelector(".prospect.urgent")) };
  const isWanted = (now.bout && now.bout !== last.bout) || (now.isNext && !last.isNext);
  if (isWanted && navigator.userActivation?.hasBeenActive) summon();
  if (now.bout !== last.bout) document.querySelector(".saddle").scrollTo(0, 0);
  if (typing !== undefined && turn !== last.turn) input.focus();
  // Half a line from the last exchange stays, but selected, so that the next key replaces it.
  if (exchange !== last.exchange && !controls().matches(".urgent") && input === document.activeElement) input.select();
  document.title = `${turn ? "Your move! " : now.isNext ? "You are next! " : ""}${title}`;
  if (now.bout && !last.bout) navigator.wakeLock?.request().catch(() => {});
  last = now;
});

on("submit", "#typing", async (form, event) => {
  event.preventDefault();
  const { bout, exchange } = controls().dataset;
  const text = input.value;
  input.value = "";
  input.focus();
  if (!text.trim()) return;
  if (isOffline()) return toast("You are offline, so that line was dropped.");
  const answer = await send(`bouts.line?${new URLSearchParams({ id: bout, exchange, text })}`);
  if (answer.detail && answer.field !== "exchange") toast(answer.detail);
});

// Typing is the game.
for (const type of ["paste", "drop"]) input.addEventListener(type, (event) => event.preventDefault());
input.addEventListener("beforeinput", (event) => event.inputType.startsWith("insertFrom") && !event.inputType.includes("Composition") && event.preventDefault());
on("mousedown", ".hands:has([data-typing]) button", (button, event) => event.preventDefault()); // the keyboard stays up
on("click", ".playing .hands", skip);

// On a phone the stage makes way for the ploys, and for the keyboard.
begin({ rests: () => matchMedia("(min-height: 800px)").matches, lingers: false });

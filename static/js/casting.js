// Reads what the scenes need from a bout's card, so that a frame carries nothing twice.
import { all, memory, on } from "./page.js";
import { setSound } from "./sound.js";
import { arrive } from "./taps.js";

const sideIn = (text) => (text === undefined ? null : Number(text));

export function castOf(card) {
  const corners = all(".corner", card);
  return {
    game: card.dataset.game,
    knights: corners.map((corner) => ({
      ...knightIn(corner),
      favour: "favoured" in corner.dataset,
    })),
    sealed: corners.map((corner) => Boolean(corner.querySelector("[data-sealed]"))),
    winner: sideIn(card.querySelector(".score").dataset.winner),
    isRuled: "ruled" in card.querySelector(".score").dataset,
    fallen: sideIn(card.querySelector("[data-fallen]")?.dataset.fallen),
  };
}

export function knightIn(element) {
  return { name: element.querySelector("bdi").textContent, arms: element.querySelector(".arms") };
}

export function castOfResult(result) {
  const { game, winner, fallen } = result.dataset;
  const knights = all(".knight", result).map(knightIn);
  return { game: game || "tilt", knights, winner: sideIn(winner), fallen: sideIn(fallen), isRuled: "ruled" in result.dataset };
}

export function showTally(card, side, score) {
  const tally = all(".tally", card)[side];
  const unit = tally.querySelector("[data-unit]");
  tally.querySelector("b").textContent = score;
  unit.textContent = unit.dataset.unit + (score === 1 ? "" : "s");
}

export const lancesOf = (rolls, side) => rolls.reduce((sum, roll) => sum + (roll.side === side ? roll.lances : 0), 0);

function rollIn(die) {
  const [purpose, face, lances, again, needs] = die.dataset.die.split(",");
  return {
    side: die.classList.contains("b") ? 1 : 0,
    purpose,
    face: Number(face),
    needs,
    success: die.classList.contains("good"),
    again: again === "1",
    lances: Number(lances),
    caption: die.querySelector("b").textContent,
  };
}

export function passIn(play) {
  if (!play?.dataset.pass) return null;
  const rolls = all("[data-die]", play).map(rollIn);
  const { pass, ploys, complete, fallen } = play.dataset;
  return { number: Number(pass), ploys: ploys.split(" "), rolls, complete: complete !== undefined, fallen: sideIn(fallen) };
}

export function pointIn(play) {
  const point = play?.querySelector("[data-point]");
  if (!point) return null;
  const [number, side, ...score] = point.dataset.point.split(",").map(Number);
  return { number, side, score, caption: point.textContent };
}

function showSound(isOn) {
  setSound(isOn);
  for (const button of all("[data-sound]")) button.setAttribute("aria-pressed", isOn);
}
// A stream's overlay has no button to press.
if (memory.get("sound") || new URLSearchParams(location.search).has("sound")) showSound(true);
on("click", "[data-sound]", (button) => {
  const isOn = button.getAttribute("aria-pressed") !== "true";
  memory.set("sound", isOn);
  showSound(isOn);
  arrive(button);
});

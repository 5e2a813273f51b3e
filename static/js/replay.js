// Plays a bout again from the page that tells it. It asks the server for nothing.
import { castOf, lancesOf, passIn, pointIn, showTally } from "./casting.js";
import { all, on } from "./page.js";
import { isPlaying, pause, resume } from "./scene-clock.js";
import * as scene from "./scene.js";
import { arrive } from "./taps.js";

const BETWEEN_MS = 700;

const card = document.querySelector(".card");
const plays = all(".play", card).filter((play) => passIn(play) || pointIn(play));
const ending = all(".tally, .stage", card).map((part) => ({ part, html: part.innerHTML }));
const unit = plays.some(passIn) ? "Pass" : "Point";
const control = (name) => document.querySelector(`[data-replay=${name}]`);
let shown = plays.length; // how many plays have been told
let isRunning = false; // it goes on to the next play by itself
let latestRun = 0;

const isOver = () => shown === plays.length;
const unfinishedCast = () => ({ ...castOf(card), winner: null, fallen: null, sealed: [] });

function scoreAfter(count) {
  const told = plays.slice(0, count);
  if (unit === "Point") return pointIn(told.at(-1))?.score ?? [0, 0];
  const rolls = told.flatMap((play) => passIn(play).rolls);
  return [lancesOf(rolls, 0), lancesOf(rolls, 1)];
}

const showScore = (score) => score.forEach((points, side) => showTally(card, side, points));

function showProgress(text) {
  card.querySelector(".stage b").textContent = text;
  card.querySelector("[data-status]").textContent = "";
}

function setRunning(isOn) {
  isRunning = isOn;
  const invitation = isOver() ? "Play it again" : "Play on";
  control("play").textContent = isRunning ? "Pause" : invitation;
}

function reveal(count) {
  shown = count;
  plays.forEach((play, index) => (play.hidden = index >= count));
  card.classList.toggle("replaying", !isOver());
  control("step").textContent = isOver() ? `${unit} by ${unit.toLowerCase()}` : "Next";
  setRunning(isRunning && !isOver());
  if (isOver()) {
    for (const { part, html } of ending) part.innerHTML = html;
    scene.rest(castOf(card));
  } else {
    showScore(scoreAfter(count));
    showProgress(count ? `After ${unit.toLowerCase()} ${count}` : "The start");
  }
}

function playScene(play) {
  showProgress(`${unit} ${shown + 1}`);
  const point = pointIn(play);
  if (point) return scene.point(unfinishedCast(), { ...point, onPoint: () => showScore(point.score) });
  const score = scoreAfter(shown);
  function onRoll({ side, lances }) {
    score[side] += lances;
    showScore(score);
  }
  return scene.pass(unfinishedCast(), { ...passIn(play), onRoll });
}

async function playOn() {
  const run = ++latestRun;
  do {
    await playScene(plays[shown]);
    if (run !== latestRun) return;
    reveal(shown + 1);
    if (isRunning) await new Promise((resolve) => setTimeout(resolve, BETWEEN_MS));
  } while (isRunning && run === latestRun);
}

function playOrPause() {
  if (isOver()) reveal(0);
  setRunning(!isRunning);
  if (!isRunning) pause();
  else if (isPlaying()) resume();
  else playOn();
}

function step() {
  setRunning(false);
  if (isPlaying()) return scene.skip();
  if (isOver()) reveal(0);
  playOn();
}

/** To the start of the play that is under way, or else of the one before. */
function back() {
  const count = isPlaying() ? shown : Math.max(0, shown - 1);
  latestRun += 1;
  setRunning(false);
  scene.hide();
  reveal(count);
  scene.rest(unfinishedCast());
}

if (plays.length) {
  document.getElementById("transport").hidden = false;
  reveal(plays.length);
  on("click", "[data-replay=play]", playOrPause);
  on("click", "[data-replay=play]", arrive); // or a double tap would pause what it began
  on("click", "[data-replay=step]", step);
  on("click", "[data-replay=back]", back);
}

// Plays one script at a time. A script is a generator that sets poses and yields how many milliseconds to hold them,
// so skipping it is only running it to its end without the waits.

import { wantsStillness } from "./page.js";

let playing = null;
let hurrying = false;

export const stage = () => document.getElementById("stage");
export const isPlaying = () => playing !== null;

/** Whether passing effects and sounds are wanted just now. */
export const isLive = () => !hurrying && !wantsStillness() && !document.hidden;

/** Jumps every movement to its end; idle loops carry on. */
export function settle() {
  for (const animation of stage()?.getAnimations({ subtree: true }) ?? []) {
    if (animation.effect.getComputedTiming().endTime < Infinity) animation.finish();
  }
}

/** Runs a script to its end state, unseen and unheard. */
export function hurry(script) {
  const before = hurrying;
  hurrying = true;
  try {
    Array.from(script);
  } finally {
    hurrying = before;
  }
  settle();
}

function offerSkip(offered) {
  stage()?.querySelector(".sc-skip").toggleAttribute("hidden", !offered);
}

function advance(step) {
  const { resolve, reject } = playing;
  clearTimeout(playing.timer);
  try {
    const wait = step(playing.script);
    if (wait !== undefined) {
      playing.timer = setTimeout(next, wait);
      return;
    }
    resolve();
  } catch (error) {
    reject(error);
  }
  playing = null;
  offerSkip(false);
}

const next = () => advance(isLive() ? (script) => script.next().value : hurry);

export function play(script) {
  skip();
  return new Promise((resolve, reject) => {
    playing = { script, resolve, reject };
    offerSkip(true);
    next();
  });
}

const movements = () => stage().getAnimations({ subtree: true });

export function pause() {
  if (!playing) return;
  clearTimeout(playing.timer);
  playing.paused = movements();
  for (const movement of playing.paused) movement.pause();
}

function unfreeze() {
  for (const movement of playing?.paused ?? []) {
    if (movement.playState === "paused") movement.play();
  }
}

export function resume() {
  unfreeze();
  if (playing) next();
}

export function skip() {
  unfreeze();
  if (playing) advance(hurry);
}

document.addEventListener("click", ({ target }) => {
  if (target.closest("#stage")) skip();
});
document.addEventListener("keydown", ({ key }) => {
  if (key === "Escape") skip();
});
document.addEventListener("visibilitychange", skip);

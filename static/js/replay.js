// Plays a bout again from the page that tells it.
import { castOf, passIn, pointIn } from "./casting.js";
import { all, on } from "./page.js";
import { isPlaying } from "./scene-clock.js";
import * as scene from "./scene.js";

const card = document.querySelector(".card");
const plays = all(".play", card).filter((play) => passIn(play) || pointIn(play));
let shown = plays.length;
let latestRun = 0;

function reveal(count) {
  shown = count;
  plays.forEach((play, index) => (play.hidden = index >= count));
  card.classList.toggle("replaying", count < plays.length);
  const invitation = card.dataset.game === "tilt" ? "Pass by pass" : "Point by point";
  document.querySelector("[data-replay=step]").textContent = count < plays.length ? "Next" : invitation;
  if (count === plays.length) scene.rest(castOf(card));
}

async function playOn(toTheEnd) {
  const run = ++latestRun;
  if (toTheEnd || shown === plays.length) reveal(0);
  const cast = { ...castOf(card), winner: null, fallen: null };
  do {
    const play = plays[shown];
    await (passIn(play) ? scene.pass(cast, passIn(play)) : scene.point(cast, pointIn(play)));
    if (run !== latestRun) return;
    reveal(shown + 1);
    if (toTheEnd) await new Promise((resolve) => setTimeout(resolve, 700));
  } while (toTheEnd && run === latestRun && shown < plays.length);
}

if (plays.length) {
  document.getElementById("transport").hidden = false;
  reveal(plays.length);
  on("click", "[data-replay]", ({ dataset }) => {
    if (dataset.replay === "step" && isPlaying()) scene.skip();
    else playOn(dataset.replay === "all");
  });
}

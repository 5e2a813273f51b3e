// Calls back a knight who has left their seat for another page of the tourney, a practice or a grudge match.
import { flagTab, sound } from "./alarm.js";
import { all, timeLimit, whenDrawn } from "./page.js";
import { guarding } from "./taps.js";

const LOOK_MS = 3000;
const READING_MS = 1000;
const recall = document.getElementById("recall");
const has = (selector) => Boolean(document.querySelector(selector));
const isAtSideBout = document.body.classList.contains("ride");
let told = "";
let leaving = null;

function tell(html) {
  told = html;
  guarding(() => (recall.innerHTML = html));
  const words = recall.querySelector("b")?.textContent;
  if (words) sound(words);
  flagTab(words);
}

/** Only from a practice or a grudge match: any other page may hold something half typed, or be open beside the seat. */
function mustLeave() {
  const isUnfinished = has("body:not(.playing) [data-riding]"); // the scene that is playing may be the last
  return isAtSideBout && (has("[data-recall]") || (isUnfinished && has("[data-recall-if-riding]")));
}

/** Whether the server answered. */
async function look() {
  const response = await fetch(recall.dataset.at, { signal: timeLimit(2 * LOOK_MS) }).catch(() => null);
  const html = response?.ok ? await response.text().then((text) => text.trim(), () => null) : null;
  if (html === null) return false;
  if (html !== told) tell(html);
  if (mustLeave() && !leaving) leaving = setTimeout(() => location.assign(recall.querySelector("a").href), READING_MS);
  return true;
}

// The crowd's page may be open all night, and a tunnel counts every request, so it asks only when the lists change.
let lookedAt = null;
async function lookIfListsChanged() {
  const lists = `${document.querySelector("[data-phase]")?.dataset.phase} ${all("#lists .card.live").map(({ id }) => id)}`;
  if (lists === lookedAt) return;
  lookedAt = lists;
  if (!(await look())) lookedAt = null;
}

if (document.body.classList.contains("crowd")) whenDrawn(lookIfListsChanged);
else setInterval(look, LOOK_MS);

// Plays each pass as a scene, and holds the frame that tells its result until the scene has told it.
import { castOf, passIn, pointIn } from "./casting.js";
import "./crier.js";
import { connect } from "./live.js";
import { all } from "./page.js";
import { apply, merge, parse } from "./regions.js";
import * as scene from "./scene.js";

const LINGER_MS = 5000; // on a bout's result, before the stage turns to the next

let pending = null;
let isBusy = false;
let featuredId = null;
let lingersUntil = 0;
let crowned = null;
let hasStarted = false;
let options;

export const featured = () => document.getElementById(featuredId);
const isLive = (card) => card?.classList.contains("live");

function feature(card) {
  featuredId = card?.id ?? null;
  for (const each of all("#lists .card")) each.classList.toggle("featured", each === card);
  document.dispatchEvent(new Event("featured"));
}

function chooseCard() {
  const current = featured();
  if (current && Date.now() < lingersUntil) return current;
  const live = all("#lists .card.live");
  return live.find(options.prefers) ?? (isLive(current) ? current : live[0]) ?? document.querySelector("#lists .card");
}

function crown(honours) {
  const name = honours.querySelector(".great bdi").textContent;
  scene.finale({ name, arms: honours.querySelector(".great .arms"), caption: "Champion" });
  if (!hasStarted) scene.skip();
}

function settle() {
  if (isBusy) return;
  const card = chooseCard();
  const honours = Date.now() >= lingersUntil && document.querySelector("[data-champion]");
  feature(card);
  if (honours && crowned !== honours.dataset.champion) crown(honours);
  crowned = honours ? honours.dataset.champion : null;
  if (honours) return;
  if (card && options.rests(card)) scene.rest(castOf(card));
  else scene.hide();
}

/** The viewer has chosen another bout, and should not have to wait for it. */
export function turn() {
  lingersUntil = 0;
  if (isBusy) scene.skip();
  else settle();
}

/** What the new copy of a bout's play adds to the old, if anything. */
function newsBetween(old, play) {
  const card = old.closest(".card");
  const was = passIn(old);
  const now = passIn(play);
  const isNewPass = now && now.number > (was?.number ?? 0);
  if (isNewPass) return { card, pass: now };
  const isUnfinishedPass = now && now.number === was.number && !was.complete;
  const hasGoneOn = isUnfinishedPass && (now.complete || now.rolls.length > was.rolls.length);
  if (hasGoneOn) return { card, pass: { ...now, from: was.rolls.length } };
  const isUndone = was && (!now || now.number < was.number);
  if (isUndone && card === featured()) scene.hide();
  const isNewLine = Number(play.dataset.lines) > Number(old.dataset.lines ?? 0);
  return isNewLine ? { card, point: pointIn(play), line: play.querySelector(".lines li:last-child") } : null;
}

/** What this frame adds to each bout that is already on the page. */
function newsIn(frame) {
  if (frame.whole) return [];
  return Object.entries(frame.put)
    .filter(([id]) => id.startsWith("play-") && document.getElementById(id))
    .map(([id, html]) => newsBetween(document.getElementById(id), parse(html)))
    .filter(Boolean);
}

function chooseNews(news) {
  const preferred = all("#lists .card.live").find(options.prefers);
  const own = news.find(({ card }) => card === (preferred ?? featured()));
  const staysPut = preferred || (!options.roams && isLive(featured()));
  return own ?? (staysPut ? null : news.find(({ pass, point }) => pass || point));
}

function flourish({ card, point, line }) {
  if (point) return scene.point(castOf(card), point);
  if (line?.matches(".a, .b")) scene.blow(castOf(card), { side: line.matches(".b") ? 1 : 0, kind: line.dataset.blow ?? "other" });
}

async function run() {
  isBusy = true;
  while (pending) {
    const frame = pending;
    pending = null;
    const news = chooseNews(newsIn(frame));
    if (news) feature(news.card);
    if (news?.pass) {
      document.body.classList.add("playing");
      document.dispatchEvent(new Event("playing"));
      await scene.pass(castOf(news.card), news.pass).catch(console.error);
      document.body.classList.remove("playing");
    }
    apply(frame);
    if (news && !news.pass && options.rests(news.card)) flourish(news);
    if (news && !isLive(news.card) && options.lingers) {
      lingersUntil = Date.now() + LINGER_MS;
      setTimeout(settle, LINGER_MS + 20);
    }
  }
  isBusy = false;
  settle();
}

/**
 * prefers(card): this viewer cares most for this bout. rests(card): the stage stays up between its passes.
 * roams: the stage goes to whichever list has news. lingers: it dwells on a result.
 */
export function begin(chosen) {
  options = { prefers: () => false, rests: () => true, roams: false, lingers: true, ...chosen };
  settle();
  hasStarted = true;
  connect((frame) => {
    pending = merge(pending, frame);
    if (!isBusy) run();
  });
}

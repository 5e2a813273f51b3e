// Plays each pass as a scene, and holds the frame that tells its result until the scene has told it.
import { castOf, knightIn, lancesOf, passIn, pointIn, showTally } from "./casting.js";
import "./crier.js";
import { connect } from "./live.js";
import { all } from "./page.js";
import { apply, merge, parse } from "./regions.js";
import * as scene from "./scene.js";

const LINGER_MS = 5000; // on a bout's result, before the stage turns to the next

let pending = null;
let held = null; // the frame whose scene is playing
let isBusy = false;
let isProclaiming = false;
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

/** A screen that proclaims results has done with them afterwards. */
const lastResult = () => (options.proclaimer ? null : document.querySelector("#lists .card"));

function chooseCard() {
  const current = featured();
  if (current && Date.now() < lingersUntil) return current;
  const live = all("#lists .card.live");
  return live.find(options.prefers) ?? (isLive(current) ? current : live[0]) ?? lastResult();
}

function crown(champion) {
  scene.finale({ ...knightIn(champion), caption: champion.dataset.caption });
  if (!hasStarted) scene.skip();
}

/** Between scenes, puts on the stage whatever belongs there now. */
export function settle() {
  if (isBusy) return;
  const champion = Date.now() >= lingersUntil && document.querySelector("[data-champion]");
  const crowning = champion ? `${champion.dataset.champion} ${champion.dataset.caption}` : null;
  const card = champion ? null : chooseCard();
  feature(card);
  document.body.classList.toggle("crowning", Boolean(champion));
  if (champion && crowned !== crowning) crown(champion);
  crowned = crowning;
  if (champion) return;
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
  const staysPut = preferred || (!options.proclaimer && isLive(featured()));
  return own ?? (staysPut ? null : news.find(({ pass, point }) => pass || point));
}

function flourish({ card, point, line }) {
  if (point) return scene.point(castOf(card), point);
  if (line?.matches(".a, .b")) scene.blow(castOf(card), { side: line.matches(".b") ? 1 : 0, kind: line.dataset.blow ?? "other" });
}

/** The card's score rises as each lance breaks, and ends where the frame has it. */
function keepScore({ card, pass }, frame) {
  const ends = all(".tally", card).map((tally) => {
    const latest = frame.put[tally.id] ? parse(frame.put[tally.id]) : tally;
    return Number(latest.querySelector("b").textContent);
  });
  function showAfter(count) {
    const toCome = pass.rolls.slice(count);
    ends.forEach((end, side) => showTally(card, side, end - lancesOf(toCome, side)));
  }
  showAfter(pass.from ?? 0); // it may have risen already, while another bout had the stage
  return (roll) => showAfter(pass.rolls.indexOf(roll) + 1);
}

async function playPass(news, frame) {
  document.body.classList.add("playing");
  document.dispatchEvent(new Event("playing"));
  await scene.pass(castOf(news.card), { ...news.pass, onRoll: keepScore(news, frame) }).catch(console.error);
  document.body.classList.remove("playing");
}

async function playNext() {
  held = pending;
  pending = null;
  const news = chooseNews(newsIn(held));
  if (news) feature(news.card);
  if (news?.pass) await playPass(news, held);
  apply(held);
  held = null;
  if (news) feature(news.card); // a redrawn card has lost its class
  if (news && !news.pass && options.rests(news.card)) {
    const flourished = flourish(news);
    if (options.proclaimer && !isLive(news.card)) await flourished;
  }
  if (!news || isLive(news.card)) return;
  options.proclaimer?.hasPlayed(news.card);
  if (options.lingers) {
    lingersUntil = Date.now() + LINGER_MS;
    setTimeout(settle, LINGER_MS + 20);
  }
}

async function proclaim() {
  feature(null);
  crowned = null;
  document.body.classList.remove("crowning");
  isProclaiming = true;
  if (pending) apply(pending);
  pending = null;
  await options.proclaimer.next().catch(console.error);
  isProclaiming = false;
}

async function run() {
  isBusy = true;
  while (pending || options.proclaimer?.isWaiting()) {
    await (options.proclaimer?.isWaiting() ? proclaim() : playNext());
  }
  isBusy = false;
  settle();
}

/** The other bouts' scores need not wait for this scene. The rest of their cards does, since theirs may come next. */
function showOtherScores(frame) {
  const isOtherScore = ([id]) => document.getElementById(id)?.matches(".card:not(.featured) .tally");
  const put = Object.fromEntries(Object.entries(frame.put ?? {}).filter(isOtherScore));
  Object.assign(held.put, put); // or the held frame would put older ones back
  apply({ put });
}

function receive(frame) {
  if (isBusy && options.interrupts?.(frame)) scene.skip();
  if (isProclaiming) return apply(frame);
  pending = merge(pending, frame);
  if (!isBusy) run();
  if (held) showOtherScores(frame);
}

/**
 * prefers(card): this viewer cares most for this bout. rests(card): the stage stays up between its passes.
 * interrupts(frame): it cannot wait for the scene that is playing.
 * lingers: it dwells on a result. proclaimer: it goes to whichever list has news, and stops for every result.
 */
export function begin(chosen) {
  options = { prefers: () => false, rests: () => true, lingers: true, ...chosen };
  settle();
  hasStarted = true;
  connect(receive);
}

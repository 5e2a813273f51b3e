// Gives every result and every ruling its turn on a screen that nobody can scroll.
import { castOfResult } from "./casting.js";
import { all, whenDrawn } from "./page.js";
import * as scene from "./scene.js";

const ALONE_MS = 6000;
const IN_LINE_MS = 4000;
const LONG_LINE = 6; // beyond it, results are shown several at once
const AT_ONCE = 4;
const NOTICE_MS = 8000;

const board = document.getElementById("proclaimed");
const tidings = document.getElementById("tidings");
const wait = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));
const versionOf = (result) => Number(result.dataset.version);
const cardOf = (result) => document.getElementById(`bout-${result.dataset.number}`);

let results = []; // copies, since a row may leave the page before its turn
let newestVersion = Math.max(0, ...all("#results li").map(versionOf));
let playedOut = null; // the card whose last pass the stage has just shown
let cutShort; // ends the proclamation that is up

function copyOf(row) {
  const copy = row.cloneNode(true);
  copy.removeAttribute("id");
  return copy;
}

/** One that was reversed has a newer row. One with no row was taken back, unless later results have crowded it out. */
function stillStands(result) {
  const row = document.getElementById(`result-${result.dataset.number}`);
  if (row) return versionOf(row) === versionOf(result);
  const oldest = document.querySelector("#results[data-more] li:last-child");
  return Boolean(oldest) && versionOf(oldest) >= versionOf(result) && !cardOf(result)?.matches(".live");
}

function gatherResults() {
  const fresh = all("#results li").filter((row) => versionOf(row) > newestVersion);
  newestVersion = Math.max(newestVersion, ...fresh.map(versionOf));
  results = results.filter(stillStands);
  results.push(...fresh.reverse().map(copyOf));
  const takenBack = [...board.children].filter((result) => !stillStands(result));
  for (const result of takenBack) result.remove();
  if (takenBack.length && !board.children.length) cutShort();
}

function takeNext() {
  const played = results.findIndex((result) => playedOut && cardOf(result) === playedOut);
  if (played >= 0) return results.splice(played, 1);
  return results.splice(0, results.length > LONG_LINE ? AT_ONCE : 1);
}

async function stageResult(result) {
  const cast = castOfResult(result);
  const isFallUnseen = cast.fallen !== null && (!playedOut || cardOf(result) !== playedOut);
  scene.skip();
  if (cast.winner === null) return scene.hide();
  if (isFallUnseen) await scene.felling(cast);
  scene.rest(cast);
}

async function next() {
  const shown = takeNext();
  if (!shown.length) return; // taken back while it waited
  const isOne = shown.length === 1;
  const cut = new Promise((resolve) => (cutShort = resolve));
  document.body.classList.add("proclaiming");
  board.replaceChildren(...shown);
  board.classList.toggle("several", !isOne);
  board.hidden = false;
  if (isOne) await stageResult(shown[0]);
  else scene.hide();
  playedOut = null;
  await Promise.race([wait(isOne && results.length ? IN_LINE_MS : ALONE_MS), cut]);
  board.hidden = true;
  board.replaceChildren();
  document.body.classList.remove("proclaiming");
}

export const proclaimer = { next, isWaiting: () => results.length > 0, hasPlayed: (card) => (playedOut = card) };

const notices = [];
const noticesSeen = new Set(all("#notices li").map(({ id }) => id));

async function tellNotices() {
  tidings.hidden = false;
  while (notices.length) {
    tidings.replaceChildren(...notices.shift().childNodes);
    await wait(IN_LINE_MS);
    if (!notices.length) await wait(NOTICE_MS - IN_LINE_MS); // the next may take this one back, so it is not kept waiting
  }
  tidings.hidden = true;
}

function gatherNotices() {
  const fresh = all("#notices li").filter(({ id }) => !noticesSeen.has(id));
  for (const { id } of fresh) noticesSeen.add(id);
  notices.push(...fresh.reverse().map(copyOf));
  if (notices.length && tidings.hidden) tellNotices();
}

whenDrawn(gatherResults);
whenDrawn(gatherNotices);

// The scenes played on the stage. Each is a script for scene-clock.js: it sets poses and yields how long to hold them.

import { hurry, isLive, isPlaying, play, settle, skip, stage } from "./scene-clock.js";
import {
  DROPS, PETALS, SIDES, SPARKS, SPLINTERS,
  burst, card, clearDice, dress, find, flash, flourish, hang, keepDie, pose, poseBoth, set, throwDie, write,
} from "./scene-props.js";
import { crack, die, fall, fanfare, hoofbeats, ring } from "./sound.js";

export { skip };

const READY = { place: "end", gait: "stand", aim: "none", seat: "firm", lance: "whole", crest: "worn" };
const PURPOSES = { order: "First strike", hit: "To hit", wound: "To wound", saddle: "Saddle", recovery: "Recovery", decider: "Decider" };
const HEIGHTS = { shield: 194, swipe: 204, helm: 158, crest: 128 };
const DIE_MS = 720;
const ALL_DICE_MS = 3500;

let frozenBout = null; // the bout whose pass is frozen at the impact
let castToRest = null; // the latest cast given to rest() while a scene was playing

const boutKey = ({ game, knights }) => JSON.stringify([game, ...knights.map(({ name }) => name)]);
const struck = (side) => (side ? 500 : 300);
const say = (caption) => write(".sc-caption", caption);

function hear(sound) {
  if (isLive()) sound();
}

function open({ game, knights }, scene, caption) {
  frozenBout = null;
  stage().hidden = false;
  set({ game, scene });
  knights.forEach((knight, side) => dress(side, knight));
  clearDice();
  write(".sc-title");
  say(caption);
}

async function perform(script) {
  castToRest = null;
  await play(script);
  if (castToRest) rest(castToRest);
}

export function rest(cast) {
  castToRest = isPlaying() ? cast : null;
  const { game, knights, sealed = [], winner = null } = cast;
  const fallen = cast.fallen === winner ? null : cast.fallen; // a ruling picks them up again
  // One seal alone means that a new pass is being chosen, so a frozen one must have been undone.
  const midPass = frozenBout === boutKey(cast) && winner === null && sealed[0] === sealed[1];
  if (castToRest || midPass) return;
  const isChoosingPloys = game === "tilt" && winner === null;
  const arriving = stage().hidden;
  if (winner === null) open(cast, "lists");
  else open(cast, "victory", `${cast.isRuled ? "Awarded" : "Victory"} to ${knights[winner].name}`);
  for (const side of SIDES) {
    if (isChoosingPloys) card(side, sealed[side] ? "sealed" : "waiting");
    else card(side, "none");
    if (side === fallen) pose(side, { ...READY, place: "clash", gait: "still", seat: "fallen" });
    else if (side === winner) pose(side, { ...READY, place: "honour", gait: "rear" });
    else pose(side, winner === null ? READY : { ...READY, gait: "still", seat: "beaten" });
  }
  if (arriving || !isLive()) settle();
}

export function hide() {
  skip();
  frozenBout = null;
  castToRest = null;
  stage().hidden = true;
}

function* reveal(cast, { number, ploys }) {
  open(cast, "lists");
  write(".sc-title", `Pass ${number}`);
  poseBoth(READY);
  for (const side of SIDES) card(side, "shown", ploys[side]);
  yield 550;
  yield* charge(ploys, 700);
  write(".sc-title");
}

function* charge(aims, duration) {
  for (const side of SIDES) pose(side, { place: "clash", gait: "gallop", aim: aims[side] });
  hear(hoofbeats);
  yield duration;
  poseBoth({ gait: "leap" });
}

function breakLance(side, ploy) {
  pose(side, { lance: "broken" });
  if (ploy === "crest") pose(1 - side, { crest: "struck" });
  flash(struck(1 - side), HEIGHTS[ploy]);
  burst(SPLINTERS, struck(1 - side), HEIGHTS[ploy]);
  hear(crack);
}

function follow({ side, purpose, success, lances }, ploy) {
  const other = 1 - side;
  if (lances) breakLance(side, ploy);
  if (purpose === "hit") {
    pose(side, { aim: success ? ploy : "wide" });
    if (success) flourish(other, ".sc-rider", { rotate: ["0deg", "-12deg", "0deg"] });
    if (success && !lances) burst(SPARKS, struck(other), HEIGHTS[ploy], 0.6);
  } else if (purpose === "wound" && success && ploy !== "crest") {
    pose(other, { seat: "reeling" });
    burst(DROPS, struck(other), HEIGHTS[ploy], 0.7);
  } else if (purpose === "saddle") {
    pose(side, { seat: success ? "firm" : "slipping" });
  } else if (purpose === "recovery" && success) {
    pose(side, { seat: "saved" });
    burst(SPARKS, struck(side), 160);
    hear(ring);
  }
}

function* throwAll(rolls, { ploys, onRoll }) {
  const each = Math.min(DIE_MS, ALL_DICE_MS / rolls.length);
  for (const roll of rolls) {
    const rollOff = roll.purpose === "order" || roll.purpose === "decider";
    write(".sc-target", PURPOSES[roll.purpose] + (rollOff ? "" : `: ${roll.needs}`));
    if (roll.again) {
      say("A favour is spent");
      burst(PETALS, struck(roll.side), 170, 0.7);
    }
    const thrown = throwDie(roll, each * 0.3);
    hear(die);
    yield each * 0.3;
    if (!rollOff) thrown.dataset.verdict = roll.success ? "good" : "bad";
    keepDie(roll.side, thrown);
    say(roll.caption);
    follow(roll, ploys[roll.side]);
    onRoll?.(roll);
    yield each * 0.7;
  }
}

function* unhorse(side) {
  pose(side, { gait: "still", aim: "none", seat: "fallen" });
  pose(1 - side, { gait: "stand", aim: "none", seat: "firm" });
  say("Unhorsed!");
  yield 500;
  hear(fall);
  flash(side ? 600 : 200, 335);
  yield 450;
}

function* rideOn() {
  poseBoth({ place: "past", gait: "gallop", seat: "firm" });
  hear(hoofbeats);
  yield 450;
  poseBoth({ ...READY, place: "wings" });
  settle();
  poseBoth(READY);
}

function* passScript(cast, ride) {
  const { rolls, from = null, complete, fallen = null } = ride;
  if (from === null) {
    yield* reveal(cast, ride);
  } else {
    // Restaging what was shown costs nothing on screen, and is right even for someone who has only just arrived.
    hurry(function* () {
      yield* reveal(cast, ride);
      yield* throwAll(rolls.slice(0, from), ride);
    }());
  }
  yield* throwAll(rolls.slice(from ?? 0), ride);
  if (!complete) {
    frozenBout = boutKey(cast);
    return;
  }
  if (!rolls.length) {
    say("Both dodge");
    yield 700;
  }
  yield* fallen === null ? rideOn() : unhorse(fallen);
}

export const pass = (cast, ride) => perform(passScript(cast, ride));

function* fellingScript(cast) {
  open(cast, "lists");
  poseBoth(READY);
  for (const side of SIDES) card(side, "none");
  settle();
  yield* charge(["shield", "shield"], 700);
  breakLance(cast.winner, "shield");
  yield* unhorse(cast.fallen);
}

/** The end of a bout, with no dice, for a stage that was busy when it came. */
export const felling = (cast) => perform(fellingScript(cast));

function* pointScript(cast, { side, caption, score, onPoint }) {
  const afoot = cast.game === "swordplay";
  open(cast, "lists");
  poseBoth(READY);
  for (const each of SIDES) card(each, "none");
  yield* charge(["shield", "shield"], afoot ? 450 : 650);
  if (afoot) {
    flash(400 + (side ? -30 : 30), 170);
    burst(SPARKS, 400, 170);
    hear(ring);
  } else {
    breakLance(side, "shield");
  }
  pose(1 - side, { seat: "reeling", aim: "wide" });
  write(".sc-title", score.join(" – "));
  onPoint?.();
  say(caption);
  yield afoot ? 950 : 550;
  if (!afoot) yield* rideOn();
  poseBoth(READY);
}

export const point = (cast, scored) => perform(pointScript(cast, scored));

const BLOWS = {
  attack: {
    ".sc-flourish": { translate: ["0px", "56px", "0px"] },
    ".sc-lance": { rotate: ["0deg", "50deg", "0deg"] },
    ".sc-blade": { rotate: ["-30deg", "70deg", "0deg"] },
  },
  defence: {
    ".sc-flourish": { translate: ["0px", "-20px", "0px"] },
    ".sc-guard": { translate: ["0px", "22px -22px", "0px"] },
    ".sc-blade": { rotate: ["0deg", "-40deg", "0deg"] },
  },
  other: { ".sc-helm": { rotate: ["0deg", "16deg", "0deg"] }, ".sc-flourish": { translate: ["0px", "0px -8px", "0px"] } },
};

export function blow(cast, { side, kind }) {
  if (isPlaying()) return;
  if (stage().hidden) rest(cast);
  for (const [part, frames] of Object.entries(BLOWS[kind])) flourish(side, part, frames);
  if (kind === "defence") hear(ring);
}

function* finaleScript({ name, arms, caption }) {
  open({ game: "tilt", knights: [{ name, arms }] }, "entry");
  pose(0, { ...READY, place: "wings" });
  settle();
  set({ scene: "finale" });
  hang(arms, find(".sc-great-arms"));
  write(".sc-title", name);
  pose(0, { place: "honour", gait: "gallop" });
  hear(hoofbeats);
  yield 1000;
  pose(0, { gait: "rear" });
  say(caption);
  hear(fanfare);
  for (const x of [560, 200, 680, 380, 120, 560]) {
    burst(PETALS, x, 150, 1.8);
    yield 500;
  }
  yield 1000;
}

export const finale = (champion) => perform(finaleScript(champion));

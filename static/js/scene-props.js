// What the scenes are made of: dressing and posing the knights, cards, dice, words and flying debris.

import { isLive, stage } from "./scene-clock.js";

export const SIDES = [0, 1];
export const find = (selector) => stage().querySelector(selector);
const figure = (side) => find(`.sc-side[data-side="${side}"]`);
const corner = (side) => find(`.sc-corner[data-side="${side}"]`);
const between = (low, high) => low + Math.random() * (high - low);

// The lettering grows with the stage. Container units would do it, but iOS 15 and older OBS have none.
const sizer = new ResizeObserver(([{ contentRect: { width, height } }]) => {
  if (width) stage().style.setProperty("--sc-em", `${Math.min(width / 40, height / 20)}px`);
});
if (stage()) sizer.observe(stage());

function mark(element, data) {
  for (const [key, value] of Object.entries(data)) {
    if (element.dataset[key] !== String(value)) element.dataset[key] = value;
  }
}

export const set = (data) => mark(stage(), data);
export const pose = (side, data) => mark(figure(side), data);
export const poseBoth = (data) => SIDES.forEach((side) => pose(side, data));

export function write(selector, text = "") {
  const plate = find(selector);
  if (plate.textContent === text) return;
  plate.textContent = text;
  const room = plate.matches(".sc-name") ? 18 : 26; // letters
  plate.classList.toggle("sc-long", text.length > room);
}

function move(element, frames, options) {
  if (isLive()) element.animate(frames, options);
}

export const flourish = (side, part, frames) => move(figure(side).querySelector(part), frames, { duration: 360, easing: "ease-out" });

export function hang(arms, peg) {
  const copy = arms.cloneNode(true);
  // Nested in an SVG it is sized by attributes, and must not pick up the size that .arms has beside a name.
  copy.setAttribute("width", 104);
  copy.setAttribute("height", 120);
  Object.assign(copy.style, { width: "104px", height: "120px" });
  peg.replaceChildren(copy);
}

export function dress(side, { name, arms, favour }) {
  const knight = figure(side);
  write(`.sc-corner[data-side="${side}"] .sc-name`, name);
  pose(side, { favour: Boolean(favour) });
  if (knight.querySelector(".arms")?.innerHTML === arms.innerHTML) return;
  const [field, second, colour] = [...arms.children].map((layer) => layer.getAttribute("fill"));
  const charge = arms.children[2];
  // An edging is as light or dark as the charge, so it makes a hem rather than a ground.
  const isEdged = charge.matches(".edged");
  const fore = isEdged ? field : second;
  const trim = isEdged ? second : colour;
  for (const [paint, value] of Object.entries({ field, fore, trim, colour })) {
    for (const element of [knight, corner(side)]) element.style.setProperty(`--${paint}`, value);
  }
  for (const badge of knight.querySelectorAll(".sc-charge")) badge.setAttribute("href", charge.getAttribute("href"));
  hang(arms, knight.querySelector(".sc-shield"));
}

export function card(side, state, ploy) {
  mark(corner(side).querySelector(".sc-card"), { card: state });
  if (!ploy) return;
  corner(side).querySelector(".sc-face use").setAttribute("href", `#i-${ploy}`);
  corner(side).querySelector(".sc-face span").textContent = ploy;
}

export function clearDice() {
  for (const tray of stage().querySelectorAll(".sc-thrown, .sc-target, .sc-rolled")) tray.replaceChildren();
}

/** Throws a die in from its owner's end. */
export function throwDie({ side, face, again }, duration) {
  const die = find(".sc-die-mould").content.firstElementChild.cloneNode(true);
  die.querySelector("use").setAttribute("href", `#i-d${face}`);
  die.toggleAttribute("data-again", Boolean(again));
  die.style.setProperty("--field", figure(side).style.getPropertyValue("--field"));
  find(".sc-thrown").replaceChildren(die);
  const way = side ? 1 : -1;
  move(die, { transform: [`translate(${way * 5}em, 1.5em) rotate(${way * 400}deg) scale(.4)`, "none"] }, { duration, easing: "ease-out" });
  return die;
}

/** Keeps a copy of a landed die under its owner's name. */
export function keepDie(side, die) {
  const tray = corner(side).querySelector(".sc-rolled");
  tray.append(die.cloneNode(true));
  if (tray.children.length > 8) tray.firstElementChild.remove();
}

export const SPLINTERS = { shapes: ["M-18 0l34-5-7 5 8 4z", "M-10-2l20-2-4 7z"], paints: ["#e8c98f", "#fbf3dc", "#b98446"], count: 16 };
export const SPARKS = { shapes: ["M0-9l2 7 7 2-7 2-2 7-2-7-7-2 7-2z"], paints: ["#ffe27a", "#fff"], count: 10 };
export const DROPS = { shapes: ["M0-8q9 13 0 13t0-13z"], paints: ["#c4202a"], count: 8 };
export const PETALS = { shapes: ["M-7 0q7-9 14 0-7 9-14 0z"], paints: ["#f08fb4", "#ecbb3d", "#fbf3dc", "#b8242a"], count: 26 };

function fling(shape, paint, frames, duration) {
  const debris = find(".sc-debris");
  const piece = debris.appendChild(document.createElementNS(debris.namespaceURI, "path"));
  piece.setAttribute("d", shape);
  piece.setAttribute("fill", paint);
  const flight = piece.animate(frames, duration);
  for (const ending of ["finish", "cancel"]) flight.addEventListener(ending, () => piece.remove());
}

/** Scatters pieces from a point in the lists, to rise and then fall. */
export function burst({ shapes, paints, count }, x, y, spread = 1) {
  if (!isLive()) return;
  for (let piece = 0; piece < count; piece++) {
    const across = between(-150, 150) * spread;
    const up = between(40, 330) * spread;
    const spin = between(-700, 700);
    const frames = [0, 0.2, 0.4, 0.6, 0.8, 1].map((t) => ({
      transform: `translate(${x + across * t}px, ${y - up * t + 260 * spread * t * t}px) rotate(${spin * t}deg)`,
      opacity: t < 1 ? 1 : 0,
    }));
    fling(shapes[piece % shapes.length], paints[piece % paints.length], frames, between(650, 950) * spread);
  }
}

/** A starburst where a blow lands, and a jolt of the whole picture. */
export function flash(x, y) {
  if (!isLive()) return;
  const star = "M0-30l6 19 18-11-11 17 21 6-21 5 10 18-17-12-6 20-6-20-18 11 11-17-20-6 21-5-11-18 17 12z";
  const at = (size) => `translate(${x}px, ${y}px) scale(${size})`;
  fling(star, "#fff3b8", { transform: [at(0.4), at(1.3), at(1.5)], opacity: [1, 1, 0] }, 300);
  move(find(".sc-camera"), { transform: ["none", "translate(.3em, -.15em)", "translate(-.25em, .1em)", "none"] }, 200);
}

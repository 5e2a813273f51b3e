// The crowd's page.
import { hasSocket, say } from "./live.js";
import { all, memory, on, wantsStillness, whenDrawn } from "./page.js";
import { begin, featured, turn } from "./show.js";

const followKey = `following ${location.pathname.split("/")[2]}`;
const cheers = {};
let following = memory.get(followKey);
let watched = location.hash.slice(1); // a card's id

function prefers(card) {
  if (document.getElementById(watched)?.matches(".card.live")) return card.id === watched;
  return card.querySelector(`[data-knight="${following}"]`);
}

function markFollowed() {
  for (const knight of all("[data-knight]")) knight.classList.toggle("followed", knight.dataset.knight === following);
  for (const button of all("[data-follow]")) button.setAttribute("aria-pressed", button.dataset.follow === following);
}

on("click", "[data-follow]", ({ dataset }) => {
  following = following === dataset.follow ? null : dataset.follow;
  memory.set(followKey, following);
  markFollowed();
  watched = "";
  turn();
});

on("click", "[data-watch]", (button) => {
  watched = button.closest(".card").id;
  turn();
  document.getElementById("stage").scrollIntoView({ block: "nearest" });
});

const contenders = () => (featured() ? all(".corner [data-knight]", featured()) : all("[data-parade]"));
const idOf = (knight) => knight.dataset.knight ?? knight.dataset.parade;

function showCheers() {
  const row = document.getElementById("cheering");
  const isOver = Boolean(document.querySelector(".honours"));
  const canCheer = hasSocket() && contenders().length > 0 && !isOver && !document.querySelector("[data-champion]");
  if (row) row.hidden = !canCheer;
  for (const button of all("[data-cheer]")) {
    const knight = contenders()[button.dataset.cheer];
    button.hidden = !knight;
    if (!knight) continue;
    button.querySelector("bdi").textContent = knight.querySelector("bdi").textContent;
    button.querySelector("b").textContent = cheers[idOf(knight)] ?? "";
  }
}

function wave(element) {
  if (!wantsStillness()) element.animate({ transform: ["none", "scale(1.25) rotate(-8deg)", "none"] }, 400);
}

on("click", "[data-cheer]", (button) => {
  say({ cheer: idOf(contenders()[button.dataset.cheer]) });
  wave(button.querySelector(".icon"));
});

document.addEventListener("cheers", ({ detail }) => {
  Object.assign(cheers, detail);
  const cheered = contenders().filter((knight) => idOf(knight) in detail);
  for (const knight of cheered) wave(knight.querySelector(".arms"));
  showCheers();
});

begin({ prefers });
whenDrawn(markFollowed);
for (const type of ["featured", "connection"]) document.addEventListener(type, showCheers);

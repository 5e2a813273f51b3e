// Cheers for the knights on the stage.
import { hasSocket, say } from "./live.js";
import { all, memory, on, wantsStillness } from "./page.js";
import { featured } from "./show.js";

const cheers = {};
// The crowd's favourite is counted by people, not by taps.
const fan = memory.get("fan") ?? Math.random().toString(36).slice(2);
memory.set("fan", fan);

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
  say({ cheer: idOf(contenders()[button.dataset.cheer]), fan });
  wave(button.querySelector(".icon"));
});

document.addEventListener("cheers", ({ detail }) => {
  Object.assign(cheers, detail);
  const cheered = contenders().filter((knight) => idOf(knight) in detail);
  for (const knight of cheered) wave(knight.querySelector(".arms"));
  showCheers();
});

for (const type of ["featured", "connection"]) document.addEventListener(type, showCheers);

// The crowd's page.
import "./cheers.js";
import { all, memory, on, whenDrawn } from "./page.js";
import { begin, turn } from "./show.js";
import { arrive } from "./taps.js";

const followKey = `following ${location.pathname.split("/")[2]}`;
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

on("click", "[data-follow]", (button) => {
  const { dataset } = button;
  arrive(button);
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
  all("[data-watch]").forEach(arrive); // another bout's has taken its place
});

// The text to copy must be at hand when the button is pressed, so it is fetched when the host changes it.
const invitation = () => all("#banner h1, #leaves").map((part) => part.textContent).join();
let copyable = invitation();

async function renewInvitation() {
  const button = document.querySelector("[data-source]");
  if (!button || copyable === invitation()) return;
  copyable = invitation();
  const answer = await fetch(button.dataset.source).catch(() => null);
  if (answer?.ok) button.dataset.copy = await answer.text();
  else copyable = "";
}

begin({ prefers });
whenDrawn(renewInvitation);
whenDrawn(markFollowed);

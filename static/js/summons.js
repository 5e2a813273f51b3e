// Tells a knight at their seat that they are wanted.
import { flagTab, sound } from "./alarm.js";
import { whenDrawn } from "./page.js";

const has = (selector) => Boolean(document.querySelector(selector));
let lastCall = "";
let hadMatch = has("[form=to-grudge]"); // one that was agreed before this page opened may have been left on purpose

/** Why this knight is wanted. `key` tells one call from the next. */
function presentCall() {
  const bout = document.querySelector("#lists .live[data-own]");
  if (bout) return { key: bout.id, words: "You are called to the lists!" };
  const headline = document.querySelector(".prospect.urgent h2")?.textContent;
  if (headline) return { key: headline, words: `${headline}!` };
  if (has("[data-challenged]")) return { key: "challenged", words: "You are challenged!" };
  return { key: "", words: "" };
}

function tabWords(call) {
  if (!has("#controls[data-turn]")) return call.words;
  return has("#controls [aria-pressed=true]") ? "" : "Your move!";
}

function goToNewMatch() {
  const button = document.querySelector("[form=to-grudge]");
  if (button && !hadMatch) button.click();
  hadMatch = Boolean(button);
}

whenDrawn(() => {
  const call = presentCall();
  if (call.key && call.key !== lastCall) sound(call.words);
  lastCall = call.key;
  flagTab(tabWords(call));
  goToNewMatch();
});

// Tells a screen reader each pass and each result, once.
import { all, whenDrawn } from "./page.js";

const crier = document.getElementById("crier");
const told = new Map();
let isListening = false;

function cry(key, text) {
  const before = told.get(key) ?? "";
  told.set(key, text);
  if (!isListening || text === before || !text) return;
  // A pass that is shown die by die grows, and only its new words are news.
  const news = text.startsWith(before) ? text.slice(before.length) : text;
  crier.append(Object.assign(document.createElement("p"), { textContent: news }));
  while (crier.children.length > 12) crier.firstChild.remove();
}

if (crier) {
  whenDrawn(() => {
    for (const card of all("#lists .card")) {
      cry(`${card.id} ${card.querySelector(".play")?.dataset.pass}`, card.querySelector(".story")?.textContent ?? "");
      cry(`${card.id} result`, card.querySelector("[data-winner] [data-status]")?.textContent ?? "");
    }
    cry("spotlight", document.querySelector("#spotlight .story")?.textContent ?? "");
    isListening = true;
  });
}

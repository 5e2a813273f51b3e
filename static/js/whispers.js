// Shows the herald which ploy they entered for a knight. The server tells a sealed ploy to nobody, so this browser remembers it.
import { all, memory, whenDrawn } from "./page.js";

const KEPT = 64;

function show() {
  const entered = new Map(memory.get("whispers"));
  for (const mark of all("[data-whispered]")) {
    const ploy = entered.get(mark.dataset.whispered);
    if (ploy) mark.textContent = `you entered ${ploy[0].toUpperCase()}${ploy.slice(1)}`;
  }
}

document.addEventListener("obeyed", ({ detail: command }) => {
  const [name, query] = command.split("?");
  if (name !== "bouts.whisper") return;
  const { id, pass, jouster, ploy } = Object.fromEntries(new URLSearchParams(query));
  const whispers = memory.get("whispers") ?? [];
  whispers.push([`${id}/${pass}/${jouster}`, ploy]);
  memory.set("whispers", whispers.slice(-KEPT));
  show();
});
whenDrawn(show);

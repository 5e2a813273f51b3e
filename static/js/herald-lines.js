// The herald's lines: one click or one key copies the next.
import { all, copy, memory, on, toast, whenDrawn } from "./page.js";

const key = `proclaimed ${location.pathname}`;
const said = new Set(memory.get(key));
const nameOf = (line) => `${line.parentElement.id} ${line.textContent}`;
const lines = () => all("#script .line");
let upNext = null;

function mark() {
  const next = lines().find((line) => !said.has(nameOf(line)));
  for (const line of lines()) {
    line.classList.toggle("said", said.has(nameOf(line)));
    line.classList.toggle("up", line === next);
  }
  const scroller = document.getElementById("script");
  if (next && nameOf(next) !== upNext) scroller.scrollTo({ top: next.offsetTop - 60 });
  upNext = next && nameOf(next);
}

/** Picking a line skips those before it, which is how a herald who has fallen behind catches up. */
function proclaim(line) {
  if (!line) return toast("There is nothing new to proclaim.");
  if (!copy(line.textContent)) return;
  for (const each of lines().slice(0, lines().indexOf(line) + 1)) said.add(nameOf(each));
  memory.set(key, [...said].slice(-600));
  mark();
}

const proclaimNext = () => proclaim(document.querySelector("#script .up"));
on("click", "#script .line", proclaim);
// A double click or a held key would pass over a line that nobody has pasted.
on("click", "#copy-next", (button, { detail: clicks }) => {
  if (clicks < 2) proclaimNext();
});
document.addEventListener("keydown", (event) => {
  if (event.repeat || event.target.closest("input, textarea, select, dialog")) return;
  if (event.key.toLowerCase() === "c" && !event.ctrlKey && !event.metaKey && !event.altKey) proclaimNext();
});
whenDrawn(mark);

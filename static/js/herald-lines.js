// The herald's lines: one click or one key copies the next, and the server remembers that it was said.
import { send } from "./buttons.js";
import { all, copy, on, toast, whenDrawn } from "./page.js";

const RETRY_MS = 1500;
const REDRAW_MS = 5000; // by when the page shows a mark that the server has taken
const SMALL_WINDOW = { width: 420, height: 520 };

const box = document.getElementById("next-line");
const nextButton = document.getElementById("copy-next");
const lectern = () => document.getElementById("lectern").dataset;
const cryOf = (line) => line.closest(".cry").dataset;
const nameOf = (line) => `${cryOf(line).cry} ${line.dataset.upto}`;

const copied = new Set(); // lines whose marks are still on their way
const waiting = () => all("#script .line:not([data-said])").filter((line) => !copied.has(nameOf(line)));
let offered = { name: "", text: "" };
let marking = Promise.resolve();

function offer(line) {
  const next = { name: line ? nameOf(line) : "", text: line?.textContent ?? "" };
  const isAnother = next.name !== offered.name;
  const isEdited = box.value !== offered.text;
  if (isAnother || !isEdited) box.value = next.text;
  if (isAnother && line) document.getElementById("script").scrollTo({ top: line.offsetTop - 120 });
  offered = next;
  box.disabled = !line;
  nextButton.classList.toggle("primary", Boolean(line));
}

function show() {
  for (const line of all("#script .line[data-said]")) copied.delete(nameOf(line));
  const unsaid = waiting();
  for (const line of all("#script .line")) {
    line.classList.toggle("said", !unsaid.includes(line));
    line.classList.toggle("up", line === unsaid[0]);
  }
  offer(unsaid[0]);
}

/** A mark is safe to send again, and one that was lost would have the line said twice. */
async function deliver(command) {
  for (;;) {
    const answer = await send(command);
    const wasHeard = answer.ok || (answer.field && answer.field !== "expires");
    if (wasHeard) return;
    await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
  }
}

function mark(lines, command) {
  const names = lines.map(nameOf);
  for (const name of names) copied.add(name);
  show();
  marking = marking.then(async () => {
    await deliver(command);
    setTimeout(() => names.forEach((name) => copied.delete(name)), REDRAW_MS);
  });
}

function markUpTo(line) {
  const { cry, length } = cryOf(line);
  const lines = all(".line", line.closest(".cry"));
  mark(lines.slice(0, lines.indexOf(line) + 1), `tourneys.said-part?cry=${cry}&upto=${line.dataset.upto}&length=${length}`);
}

/** The game would drop the end of a line that editing has made too long. */
function excess(text) {
  const { room, inBytes } = lectern();
  const size = inBytes === undefined ? [...text].length : new TextEncoder().encode(text).length;
  return size - Number(room);
}

function proclaimNext() {
  const [line] = waiting();
  if (!line) return toast("There is nothing new to proclaim.");
  const text = box.value.replace(/\s*\n\s*/g, " ").trim() || line.textContent;
  if (excess(text) > 0) return toast(`That is too long for the chat, by about ${excess(text)} letters.`);
  if (copy(text)) markUpTo(line);
}

/** A splitter add-on wants the prefix once, and repeats it itself. */
function proclaimAll() {
  const lines = waiting();
  if (!lines.length) return toast("There is nothing new to proclaim.");
  const later = lines.slice(1).map((line) => line.textContent.slice(lectern().prefix.length).trim());
  if (!copy([box.value.trim() || lines[0].textContent, ...later].join("\n"))) return;
  const cries = new Set(lines.map((line) => `cries=${cryOf(line).cry}`));
  mark(lines, `tourneys.said?${[...cries].join("&")}`);
}

async function openSmallDesk(address) {
  const { width, height } = SMALL_WINDOW;
  if (!window.documentPictureInPicture) return open(address, "small-desk", `width=${width},height=${height}`);
  const { document: small } = await documentPictureInPicture.requestWindow(SMALL_WINDOW);
  const frame = Object.assign(small.createElement("iframe"), { src: address, title: "The small desk" });
  Object.assign(frame.style, { position: "fixed", inset: 0, width: "100%", height: "100%", border: 0 });
  small.body.append(frame);
  frame.focus();
}

// A double click or a held key would pass over a line that nobody has pasted.
on("click", "#copy-next", (button, { detail: clicks }) => {
  if (clicks < 2) proclaimNext();
});
on("click", "#copy-all", (button, { detail: clicks }) => {
  if (clicks < 2) proclaimAll();
});
on("click", "#script .line", (line, { detail: clicks }) => {
  if (clicks > 1) return;
  if (line.matches(".up")) return proclaimNext();
  if (copy(line.textContent) && !line.matches(".said")) markUpTo(line);
});
on("keydown", "#next-line", (field, event) => {
  if (event.key !== "Enter" || event.isComposing) return;
  event.preventDefault();
  if (event.repeat) return;
  proclaimNext();
  nextButton.focus();
});
document.addEventListener("keydown", (event) => {
  if (event.repeat || event.target.closest("input, textarea, select, dialog") || !nextButton.offsetParent) return;
  if (event.key.toLowerCase() === "c" && !event.ctrlKey && !event.metaKey && !event.altKey) proclaimNext();
});
on("click", "#open-small", (link, event) => {
  event.preventDefault();
  openSmallDesk(link.href);
});
whenDrawn(show);

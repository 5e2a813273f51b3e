// The roster's preview. It is patched rather than replaced, so that a cell can be typed in while it is checked.
import { ask, on, toast } from "./page.js";
import { apply } from "./regions.js";

const PAUSE = 400; // in typing, before the preview catches up
const DOUBLE_TAP = 500;

const form = document.getElementById("roster");
const { text, file, mends } = form.elements;
let latest = 0; // only the answer to the last request is shown
let timer;
let isSaving = false;
let textOfFile = "";
let movedAt = -Infinity;

/** Gives the new preview, or nothing if there is none to show. */
async function send(changes = {}) {
  clearTimeout(timer);
  const mine = ++latest;
  const body = new FormData(form);
  body.delete("file");
  for (const [name, value] of Object.entries(changes)) body.set(name, value);
  try {
    const response = await fetch(location.pathname, { method: "POST", body, headers: { "HX-Request": "true" } });
    const next = response.headers.get("HX-Redirect");
    if (next) return location.assign(next);
    const answer = await response.text();
    if (mine !== latest) return;
    if (response.ok) {
      apply({ put: { preview: answer } });
      isSaving = false;
      return document.getElementById("preview");
    }
    toast(JSON.parse(answer).detail);
  } catch {
    toast("The server cannot be reached. Nothing you typed is lost: try again in a moment.");
  }
  isSaving = false;
}

function sendSoon() {
  if (isSaving) return;
  latest++;
  clearTimeout(timer);
  timer = setTimeout(send, PAUSE);
}

function mend({ dataset, value }) {
  mends.value = JSON.stringify({ ...JSON.parse(mends.value), [dataset.mend]: value });
}

text.addEventListener("input", sendSoon);

on("input", ":is(input, select)[data-mend]", (control) => {
  mend(control);
  sendSoon();
});

// The next line's button slides under the finger, so a second tap must not reach it.
on("click", "button[data-mend]", async (button) => {
  if (isSaving || performance.now() < movedAt + DOUBLE_TAP) return;
  movedAt = Infinity;
  mend(button);
  await send();
  movedAt = performance.now();
});

on("click", "#to-mend", () => {
  const first = form.querySelector("#doubtful button, .faulty input");
  first.scrollIntoView({ block: "center" });
  first.focus();
});

form.addEventListener("submit", (event) => {
  event.preventDefault();
  if (isSaving) return;
  isSaving = event.submitter?.name === "save";
  send(isSaving ? { save: "yes" } : {});
});

// The chooser lets go of the file at once, so that it can be changed on disk and chosen again.
file.addEventListener("change", async () => {
  const [chosen] = file.files;
  file.value = "";
  if (!chosen) return;
  const isHostsOwn = text.value.trim() && text.value !== textOfFile;
  if (isHostsOwn && !(await ask([`${chosen.name} takes the place of the text in the box.`]))) return;
  const preview = await send({ file: chosen, text: "" });
  if (preview?.dataset.text === undefined) return;
  text.value = preview.dataset.text;
  textOfFile = text.value;
});

// A page that is come back to has kept its text, but perhaps not its preview.
addEventListener("pageshow", () => {
  isSaving = false;
  if (text.value.trim()) send();
});

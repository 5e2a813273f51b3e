// The buttons of live regions. Each carries a command and its fields, as in "bouts.call?id=…".
import { hasSocket, poll, request } from "./live.js";
import { all, ask, on, serverTime, setServerTime, timeLimit, toast } from "./page.js";
import { isDie, isTouch } from "./taps.js";

const UNREACHABLE = { detail: "The server cannot be reached. Once it is back, this page will show how things stand." };
const SOCKET_MS = 2000;
const LINE_MS = 5000;
const PLOY_MS = 5000;
const POST_MS = 15000;
const BOUNCE_MS = 120; // two dice are never entered as fast as this
let latestCommand = null;

const withField = (command, field) => `${command}${command.includes("?") ? "&" : "?"}${field}`;

/** The server refuses a command that reaches it after this page has given up on it. */
const withExpiry = (command, patience) => withField(command, `expires=${(serverTime() + patience / 1000).toFixed(2)}`);

async function post(command, patience = POST_MS) {
  const form = document.getElementById("act");
  const body = new URLSearchParams([...new FormData(form), ["do", withExpiry(command, patience)]]);
  try {
    const response = await fetch(form.action, { method: "POST", body, headers: { Accept: "application/json" }, signal: timeLimit(patience) });
    if (!hasSocket()) poll();
    const answer = await response.json();
    if (answer.now) setServerTime(answer.now); // this device's clock has drifted, and the next try must not fail too
    return answer;
  } catch {
    return UNREACHABLE;
  }
}

/** A ploy is safe to send again, and is called a failure only once no copy of it can still be taken. */
async function postPloy(command) {
  const givesUpAt = Date.now() + PLOY_MS;
  while (latestCommand === command && Date.now() < givesUpAt) {
    const answer = await post(command, Math.max(1, givesUpAt - Date.now()));
    if (answer !== UNREACHABLE && answer.field !== "expires") return answer;
    await new Promise((resolve) => setTimeout(resolve, 400));
  }
  return latestCommand === command ? UNREACHABLE : {};
}

/** A typed line is never sent twice: it would be scored twice, or late. */
export async function send(command) {
  latestCommand = command;
  const byPost = command.startsWith("bouts.ploy?") ? postPloy : post;
  const isJouster = document.body.classList.contains("ride");
  if (!isJouster || !hasSocket()) return byPost(command);
  const isLine = command.startsWith("bouts.line?");
  const patience = isLine ? LINE_MS : SOCKET_MS;
  const [name, query] = withExpiry(command, patience).split("?");
  const answer = await request({ do: name, ...Object.fromEntries(new URLSearchParams(query)) }, patience);
  if (answer?.now) setServerTime(answer.now);
  if (isLine) return answer ?? UNREACHABLE;
  if (answer && answer.field !== "expires") return answer;
  return latestCommand === command ? byPost(command) : {};
}

// A button can be redrawn between the two halves of a double click, and the second must not give a different command.
// A phone counts quick taps on neighbouring buttons as a double too, and in a joust those are meant.
let clicked = {};
on("click", "button[form=act]", (button, event) => {
  const isNeighbourTap = isTouch() && button !== clicked.button;
  const isSecondHalf = event.detail > 1 && !isNeighbourTap;
  const isAnotherDie = isDie(button) && clicked.wasDie;
  const isMeant = isAnotherDie ? event.timeStamp - clicked.at > BOUNCE_MS : button.value === clicked.command;
  if (isSecondHalf && !isMeant) event.preventDefault();
  else clicked = { button, command: button.value, wasDie: isDie(button), at: event.timeStamp };
});

const stepOf = (command) => Number(new URLSearchParams(command).get("step"));
const diceUnderWay = new Map(); // by bout: a promise of the step at which its last die was taken

function nextDrawing() {
  return new Promise((resolve) => {
    document.addEventListener("drawn", resolve, { once: true });
    setTimeout(resolve, POST_MS);
  });
}

const boutOf = (command) => command.split("&")[0];
const faceOf = (command) => new URLSearchParams(command).get("face");

/** The command that the button for the same bout and face carries now. */
function presentDie(tapped) {
  const commands = all("button[form=act]").map(({ value }) => value);
  return commands.find((command) => boutOf(command) === boutOf(tapped) && faceOf(command) === faceOf(tapped));
}

async function dieAfter(takenStep, tapped) {
  const givesUpAt = Date.now() + POST_MS;
  const isStale = (command) => command && stepOf(command) <= takenStep;
  while (isStale(presentDie(tapped)) && Date.now() < givesUpAt) await nextDrawing();
  return presentDie(tapped);
}

/** A die that is tapped before the last one has been drawn waits its turn, and then answers the next question. */
async function sendDie(tapped, earlierDie) {
  const takenStep = (await earlierDie) ?? -1;
  const command = stepOf(tapped) > takenStep ? tapped : await dieAfter(takenStep, tapped);
  const answer = command ? await send(command) : { detail: "No die is asked for now." };
  if (!answer.detail) return stepOf(command);
  toast(`The ${faceOf(tapped)} was not entered. ${answer.detail}`);
  return takenStep;
}

function enterDie(command) {
  const bout = boutOf(command);
  diceUnderWay.set(bout, sendDie(command, diceUnderWay.get(bout)));
}

async function sendWithConsent(command) {
  const answer = await send(command);
  if (!answer.consequences) return answer;
  const isAgreed = await ask(answer.consequences);
  return isAgreed ? send(withField(command, "confirm=true")) : {};
}

const unanswered = new Set();

on("submit", "#act", async (form, event) => {
  event.preventDefault();
  const button = event.submitter;
  const command = button.value;
  if (isDie(button)) return enterDie(command);
  const mayRepeat = /^bouts\.(line|ploy)\?/.test(command);
  if (unanswered.has(command) && !mayRepeat) return;
  if (button.dataset.ask && !(await ask([button.dataset.ask]))) return;
  unanswered.add(command);
  button.classList.add("sending");
  const answer = await sendWithConsent(command);
  unanswered.delete(command);
  button.classList.remove("sending");
  if (answer.detail) toast(answer.detail);
  else if (Object.keys(answer).length) document.dispatchEvent(new CustomEvent("obeyed", { detail: command }));
});

// The buttons of live regions. Each carries a command and its fields, as in "bouts.call?id=…".
import { hasSocket, poll, request } from "./live.js";
import { all, ask, on, serverTime, setServerTime, toast } from "./page.js";
import { isDie } from "./taps.js";

const UNREACHABLE = { detail: "The server cannot be reached. Once it is back, this page will show how things stand." };
const SOCKET_MS = 2000;
const LINE_MS = 5000;
const PLOY_MS = 5000;
const POST_MS = 15000;
const BOUNCE_MS = 120; // two dice are never entered as fast as this
let latest = null;

const adding = (order, field) => `${order}${order.includes("?") ? "&" : "?"}${field}`;

/** The server refuses an order that reaches it after this page has given up on it. */
const expiring = (order, patience) => adding(order, `expires=${(serverTime() + patience / 1000).toFixed(2)}`);

async function post(order, patience = POST_MS) {
  const form = document.getElementById("act");
  const body = new URLSearchParams([...new FormData(form), ["do", expiring(order, patience)]]);
  try {
    const response = await fetch(form.action, { method: "POST", body, headers: { Accept: "application/json" }, signal: AbortSignal.timeout(patience) });
    if (!hasSocket()) poll();
    const answer = await response.json();
    if (answer.now) setServerTime(answer.now); // this device's clock has drifted, and the next try must not fail too
    return answer;
  } catch {
    return UNREACHABLE;
  }
}

/** A ploy is safe to send again, and is called a failure only once no copy of it can still be taken. */
async function postPloy(order) {
  const givesUpAt = Date.now() + PLOY_MS;
  while (latest === order && Date.now() < givesUpAt) {
    const answer = await post(order, Math.max(1, givesUpAt - Date.now()));
    if (answer !== UNREACHABLE && answer.field !== "expires") return answer;
    await new Promise((resolve) => setTimeout(resolve, 400));
  }
  return latest === order ? UNREACHABLE : {};
}

/** A typed line is never sent twice: it would be scored twice, or late. */
export async function send(order) {
  latest = order;
  const byPost = order.startsWith("bouts.ploy?") ? postPloy : post;
  if (!hasSocket() || !document.body.classList.contains("ride")) return byPost(order);
  const isLine = order.startsWith("bouts.line?");
  const patience = isLine ? LINE_MS : SOCKET_MS;
  const [name, query] = expiring(order, patience).split("?");
  const answer = await request({ do: name, ...Object.fromEntries(new URLSearchParams(query)) }, patience);
  if (answer?.now) setServerTime(answer.now);
  if (isLine) return answer ?? UNREACHABLE;
  if (answer && answer.field !== "expires") return answer;
  return latest === order ? byPost(order) : {};
}

// A button can be redrawn between the two halves of a double click, and the second must not give a different order.
// A phone counts quick taps on neighbouring buttons as a double too, and in a joust those are meant.
let clicked = {};
on("click", "button[form=act]", (button, event) => {
  const isSecondHalf = event.detail > 1 && (event.pointerType !== "touch" || button === clicked.button);
  const isMeant = isDie(button) && clicked.wasDie ? event.timeStamp - clicked.at > BOUNCE_MS : button.value === clicked.order;
  if (isSecondHalf && !isMeant) event.preventDefault();
  else clicked = { button, order: button.value, wasDie: isDie(button), at: event.timeStamp };
});

const stepOf = (order) => Number(new URLSearchParams(order).get("step"));
const diceUnderWay = new Map(); // by bout: a promise of the step at which its last die was taken

function nextDrawing() {
  return new Promise((resolve) => {
    document.addEventListener("drawn", resolve, { once: true });
    setTimeout(resolve, POST_MS);
  });
}

/** A die that is tapped before the last one has been drawn waits its turn, and then answers the next question. */
function enterDie(order) {
  const [bout] = order.split("&");
  const face = order.at(-1);
  const present = () => all("button[form=act]").find(({ value }) => value.startsWith(`${bout}&`) && value.endsWith(`&face=${face}`))?.value;
  const earlier = diceUnderWay.get(bout);
  diceUnderWay.set(bout, (async () => {
    const taken = (await earlier) ?? -1;
    if (stepOf(order) <= taken) {
      const givesUpAt = Date.now() + POST_MS;
      while (present() && stepOf(present()) <= taken && Date.now() < givesUpAt) await nextDrawing();
      order = present();
    }
    const answer = order ? await send(order) : { detail: "No die is asked for now." };
    if (!answer.detail) return stepOf(order);
    toast(`The ${face} was not entered. ${answer.detail}`);
    return taken;
  })());
}

const unanswered = new Set();

on("submit", "#act", async (form, event) => {
  event.preventDefault();
  const button = event.submitter;
  const order = button.value;
  if (isDie(button)) return enterDie(order);
  const mayRepeat = /^bouts\.(line|ploy)\?/.test(order);
  if (unanswered.has(order) && !mayRepeat) return;
  if (button.dataset.ask && !(await ask([button.dataset.ask]))) return;
  unanswered.add(order);
  button.classList.add("sending");
  let answer = await send(order);
  if (answer.consequences) answer = (await ask(answer.consequences)) ? await send(adding(order, "confirm=true")) : {};
  unanswered.delete(order);
  button.classList.remove("sending");
  if (answer.detail) toast(answer.detail);
  else if (Object.keys(answer).length) document.dispatchEvent(new CustomEvent("obeyed", { detail: order }));
});

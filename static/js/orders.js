// The buttons of live regions. Each carries a command and its fields, as in "bouts.call?id=…".
import { hasSocket, poll, request } from "./live.js";
import { ask, on, toast } from "./page.js";

const UNREACHABLE = { detail: "The server cannot be reached. Try again in a moment." };
let latest = null;

async function post(order) {
  const form = document.getElementById("act");
  const body = new URLSearchParams([...new FormData(form), ["do", order]]);
  try {
    const response = await fetch(form.action, { method: "POST", body, headers: { Accept: "application/json" }, signal: AbortSignal.timeout(15000) });
    if (!hasSocket()) poll();
    return await response.json();
  } catch {
    return UNREACHABLE;
  }
}

/** A ploy is safe to send twice. A typed line is not: it would be scored twice, or late. */
export async function send(order) {
  const [name, query] = order.split("?");
  latest = order;
  if (!hasSocket() || !document.body.classList.contains("ride")) return post(order);
  const answer = await request({ do: name, ...Object.fromEntries(new URLSearchParams(query)) });
  if (answer || latest !== order) return answer ?? {};
  return name === "bouts.line" ? UNREACHABLE : post(order);
}

// A button can be redrawn between the two halves of a double click, and the second must not give a different order.
// A phone counts quick taps on neighbouring buttons as a double too, and in a joust those are meant.
let clicked = {};
on("click", "button[form=act]", (button, event) => {
  const isSecondHalf = event.detail > 1 && (event.pointerType !== "touch" || button === clicked.button);
  if (isSecondHalf && button.value !== clicked.order) event.preventDefault();
  else clicked = { button, order: button.value };
});

on("submit", "#act", async (form, event) => {
  event.preventDefault();
  const button = event.submitter;
  const order = button.value;
  if (button.dataset.ask && !(await ask([button.dataset.ask]))) return;
  button.classList.add("sending");
  let answer = await send(order);
  if (answer.consequences) answer = (await ask(answer.consequences)) ? await send(`${order}&confirm=true`) : {};
  button.classList.remove("sending");
  if (answer.detail) toast(answer.detail);
});

// Picking a winner. The bouts and the leaderboard are the same for everyone; what is one's own is asked for here.
import { all, on, timeLimit, toast, whenDrawn } from "./page.js";
import { arrive, guarding } from "./taps.js";

const PATIENCE_MS = 10000;
const SPREAD_MS = 2500; // so that a whole crowd does not ask for its scores in the same instant
const UNREACHABLE = { detail: "The server cannot be reached. Try again in a moment." };
const { dataset: paths } = document.getElementById("picking");
const dialog = document.getElementById("picker-name");
const stageBallot = document.getElementById("stage-ballot");
let me = null;
let picks = {}; // by bout, as the server has them
const unsent = {}; // by bout, those that it has yet to answer
let sending = Promise.resolve(); // requests go one at a time, so that the last pick tapped is the one that stands
let unnamedPick = null;
let namings = 0;

async function ask(path, fields) {
  const body = fields && new URLSearchParams({ ...fields, csrfmiddlewaretoken: me.token });
  try {
    const options = { method: body ? "POST" : "GET", body, headers: { Accept: "application/json" } };
    return await (await fetch(path, { ...options, signal: timeLimit(PATIENCE_MS) })).json();
  } catch {
    return UNREACHABLE;
  }
}

function scoreInWords({ state, shown_as: shownAs, points, rank, of }) {
  if (state === "struck") return "The host has struck your name from the leaderboard.";
  const score = points ? `You have ${points} ${points === 1 ? "point" : "points"}, and are number ${rank} of ${of}.` : "You have no points yet.";
  return state === "waiting" ? `${score} You show as ${shownAs} until the host approves your name.` : score;
}

/** That of the bout on the stage or, while an old result is up between bouts, that of the next. */
function pressingBallot() {
  const card = document.querySelector("#lists .featured");
  if (!card) return null;
  const isLull = !document.querySelector("#lists .live");
  const othersBout = `#ballots li:not(:has([data-pick="${paths.ownKnight}"]))`;
  return document.querySelector(isLull ? othersBout : `#ballots [data-bout="${card.dataset.bout}"]`);
}

/** Picks close soon after the call, so one ballot is copied to where nobody need scroll for it. */
function copyToStage() {
  const ballot = pressingBallot();
  const copy = stageBallot.firstElementChild;
  stageBallot.hidden = !ballot;
  if (!ballot) return stageBallot.replaceChildren();
  if (copy?.dataset.bout === ballot.dataset.bout && copy.textContent === ballot.textContent) return; // it may have the focus
  stageBallot.replaceChildren(ballot.cloneNode(true));
  stageBallot.firstElementChild.removeAttribute("id");
}

function show() {
  copyToStage();
  for (const ballot of all(".ballots [data-bout]")) {
    const choices = all("[data-pick]", ballot);
    ballot.hidden = choices.some((choice) => choice.matches("button") && choice.dataset.pick === paths.ownKnight);
    for (const choice of choices) {
      const isMine = (unsent[ballot.dataset.bout] ?? picks[ballot.dataset.bout]) === choice.dataset.pick;
      if (choice.matches("button")) choice.setAttribute("aria-pressed", isMine);
      else choice.classList.toggle("mine", isMine);
    }
  }
  const line = document.getElementById("own-score");
  const words = me?.own ? scoreInWords(me.own) : "";
  if (line.textContent === words) return;
  const link = Object.assign(document.createElement("a"), { href: paths.nameAt, textContent: words });
  line.replaceChildren(...(words ? [link] : []));
}

async function refresh() {
  const answer = await ask(paths.ownAt);
  if (answer.detail) return;
  me = { ...answer, token: me?.token ?? answer.token }; // one token, so that a name sent twice is taken once
  picks = me.own?.picks ?? {};
  guarding(show);
}

function refreshInTurn() {
  sending = sending.then(refresh);
}

function askName(bout, jouster) {
  unnamedPick = [bout, jouster];
  if (dialog.open) return;
  dialog.showModal();
  all("button", dialog).forEach(arrive);
}

async function send(bout, jouster) {
  if (!me) await refresh();
  const answer = me ? await ask(paths.pickAt, { do: `bouts.pick?${new URLSearchParams({ id: bout, jouster })}` }) : UNREACHABLE;
  if (unsent[bout] === jouster) delete unsent[bout];
  if (!answer.detail) {
    picks[bout] = jouster;
    return me.own ?? refresh();
  }
  await refresh();
  show();
  return answer.field === "name" ? askName(bout, jouster) : toast(answer.detail);
}

function pick(bout, jouster) {
  unsent[bout] = jouster;
  show();
  sending = sending.then(() => send(bout, jouster));
}

on("click", "button[data-pick]", (button) => {
  const bout = button.closest("[data-bout]").dataset.bout;
  const isNamed = me ? me.named : "known" in paths;
  if (isNamed) return pick(bout, button.dataset.pick);
  refreshInTurn(); // for its token, while the name is typed
  askName(bout, button.dataset.pick);
});

// The second half of a double tap would take the focus from the box.
on("mousedown", "#picker-name", (_, event) => event.target.matches("input") || event.preventDefault());
on("click", "#picker-name [data-close]", () => dialog.close());

on("submit", "#picker-name form", async (form, event) => {
  event.preventDefault();
  if (form.matches(".sending")) return;
  form.classList.add("sending");
  await sending;
  await refresh(); // an earlier try may have got through
  let answer = me ? {} : UNREACHABLE;
  if (me && !me.named) answer = await ask(paths.nameAt, { name: form.elements.name.value, once: namings });
  form.classList.remove("sending");
  form.querySelector(".complaint").textContent = answer.detail ?? "";
  if (answer.detail) return;
  me.named = true;
  namings += 1;
  dialog.close();
  pick(...unnamedPick);
});

const leaders = () => document.getElementById("leaders");
let seen = leaders().cloneNode(true);
whenDrawn(() => {
  show();
  const hasScored = leaders().dataset.scorings !== seen.dataset.scorings;
  const mayBeApproved = me?.own?.state === "waiting" && leaders().textContent !== seen.textContent;
  if (me?.named && (hasScored || mayBeApproved)) setTimeout(refreshInTurn, Math.random() * SPREAD_MS);
  seen = leaders().cloneNode(true);
});
document.addEventListener("featured", () => guarding(show));
if ("known" in paths) refreshInTurn();

// Keeps the page current: by socket when it can, by asking when it cannot.
import { setServerTime, timeLimit } from "./page.js";

const { socket: path, poll: pollPath, version } = document.body.dataset;
const isCrowd = path.startsWith("/ws/");
const isSpectator = document.body.classList.contains("crowd"); // the hall screen and the overlay are not
// A socket that died while the phone slept says nothing, so it is questioned. The crowd is too many to do it often.
const PING_MS = isCrowd ? 20000 : 1200;
const DOUBT_MS = 1000;
const DEAD_MS = 4000;
const OPENING_MS = 12000;
const POLL_MS = isCrowd ? 2500 : 1000;
// A tunnel counts every request, so whoever it has no room for asks seldom.
const CROWDED_POLL_MS = isSpectator ? 15000 : POLL_MS;
const CROWDED_REOPEN_MS = isSpectator ? 60000 : 10000;
const NEWS_SECONDS = 20; // how long the server may hold a spectator's poll while nothing happens
const MOST_PADDING = 600; // characters
const REOPEN_MS = 1500;
const FAILURES_TO_TELL = 8; // some ten seconds of them
const TRY_LATER = 1013;
const TOO_MANY_REQUESTS = 429;
const LABELS = { live: "Live", polling: "Live, slowly", waiting: "Reconnecting…" };

let socket = null;
let state = "waiting";
let shownVersion = Number(version);
let wholeVersion = shownVersion; // the last that is known to have arrived whole
let failures = 0;
let isGreeted = false; // by the present socket
let isBlocked = false; // the server answers, but no socket reaches it; a handshake refused with 503 looks the same
let isCrowdedOut = false; // the server or its tunnel has said that it has no room
let heardAt = 0; // when the socket last spoke
let askedAt = 0; // when it was last given something to answer, if it has not yet
let reopenAt = 0;
let polledAt = 0; // when the last poll began
let answeredAt = 0; // and when it ended
let mayPollAt = 0; // as the last answer's Retry-After had it
let isPolling = false;
let lastRef = 0;
let deliver;
const awaited = new Map();

export const isOffline = () => state === "waiting";
export const hasSocket = () => state === "live";

function setState(next) {
  if (next === state) return;
  state = next;
  const light = document.getElementById("connection");
  light.dataset.state = state;
  light.textContent = LABELS[state];
  document.dispatchEvent(new Event("connection"));
}

function receive(message) {
  if (message.pong) setServerTime(message.pong);
  else if ("ref" in message) awaited.get(message.ref)?.(message);
  else if (message.cheers) document.dispatchEvent(new CustomEvent("cheers", { detail: message.cheers }));
  else {
    shownVersion = message.v;
    wholeVersion = "whole" in message ? shownVersion : shownVersion - 1; // a large change comes in several frames
    deliver(message);
  }
}

function noteHeard() {
  heardAt = Date.now();
  askedAt = 0;
  failures = 0;
  isGreeted = true;
  isBlocked = false;
  isCrowdedOut = false;
  setState("live");
}

function open() {
  const opened = new WebSocket(new URL(`${path}?v=${wholeVersion}`, location.href.replace(/^http/, "ws")));
  socket = opened;
  askedAt = Date.now();
  opened.onclose = ({ code }) => {
    if (opened !== socket) return;
    if (code === TRY_LATER) isCrowdedOut = true;
    abandon();
  };
  opened.onmessage = ({ data }) => {
    if (opened !== socket) return;
    noteHeard();
    receive(JSON.parse(data));
  };
}

function pauseBeforeReopening() {
  if (isCrowdedOut) return CROWDED_REOPEN_MS;
  const longest = isBlocked ? CROWDED_REOPEN_MS : REOPEN_MS;
  return Math.min(longest, 200 * 2 ** failures);
}

function abandon() {
  const old = socket;
  isBlocked = state === "polling" && !isGreeted;
  socket = null;
  isGreeted = false;
  old.close();
  if (state === "live") setState("waiting");
  const spread = 0.5 + Math.random(); // so that a whole hall does not knock in the same instant
  reopenAt = Date.now() + pauseBeforeReopening() * spread;
  failures += 1;
}

/** The instant that Retry-After names, in seconds from now or as a date by the server's clock. Without one, 0. */
function retryTime(headers) {
  const asked = headers.get("Retry-After");
  if (!asked) return 0;
  if (/^\d+$/.test(asked)) return Date.now() + asked * 1000;
  const serverNow = Date.parse(headers.get("Date")) || Date.now();
  const wait = Date.parse(asked) - serverNow;
  return Number.isNaN(wait) ? 0 : Date.now() + wait;
}

function receivePolled(frame) {
  // A socket sends only what differs from its own last frame, so it cannot carry on from this one.
  if (isGreeted) abandon();
  const isAfterGap = polledAt - answeredAt > 3 * POLL_MS; // steady polling still plays scenes
  receive({ ...frame, whole: isAfterGap });
}

export async function poll() {
  if (isPolling || document.hidden || Date.now() < mayPollAt) return;
  isPolling = true;
  polledAt = Date.now();
  const wait = isCrowd && state === "polling" ? NEWS_SECONDS : 0; // the first answer comes at once, to show that all is well
  try {
    const signal = timeLimit(wait * 1000 + 5000);
    const response = await fetch(`${pollPath}?v=${shownVersion}&wait=${wait}`, { headers: { Accept: "application/json" }, signal });
    mayPollAt = retryTime(response.headers);
    if ([401, 403, 404].includes(response.status)) return location.reload(); // the page will say why
    if (response.status === TOO_MANY_REQUESTS && !hasSocket()) isCrowdedOut = true;
    if (!response.ok) throw new Error(response.statusText);
    const frame = response.status === 200 ? await response.json() : null;
    if (hasSocket()) return;
    if (frame) receivePolled(frame);
    setState("polling");
  } catch {
    if (!hasSocket()) setState("waiting");
  } finally {
    isPolling = false;
    answeredAt = Date.now();
  }
}

/** White space of a random length and pattern, so that a command's size does not tell its ploy, compressed or not. */
function padding() {
  const length = Math.floor(Math.random() * MOST_PADDING);
  return Array.from({ length }, () => " \t\n\r"[Math.floor(Math.random() * 4)]).join("");
}

export function say(message, trailing = "") {
  if (state !== "live" || socket?.readyState !== WebSocket.OPEN) return false;
  socket.send(JSON.stringify(message) + trailing);
  return true;
}

function ping() {
  if (say({ ping: 1 })) askedAt ||= Date.now();
}

/** Resolves with the server's answer, or with null if the socket gave none in time. */
export function request(message, patience) {
  const ref = ++lastRef;
  return new Promise((resolve) => {
    if (!say({ ...message, ref }, padding())) return resolve(null);
    askedAt ||= Date.now();
    awaited.set(ref, resolve);
    setTimeout(() => resolve(null), patience);
  }).finally(() => awaited.delete(ref));
}

const silence = () => (socket && askedAt ? Date.now() - askedAt : 0);

function tendSocket() {
  if (!socket) {
    const isUnwatched = isCrowd && document.hidden;
    if (Date.now() >= reopenAt && !isUnwatched) open();
    return;
  }
  const patience = socket.readyState === WebSocket.OPEN ? DEAD_MS : OPENING_MS;
  if (silence() > patience) abandon();
  else if (silence() > DOUBT_MS && state === "live") setState("waiting");
  else if (!askedAt && Date.now() - heardAt > PING_MS) ping();
}

function pollIfDue() {
  if (state === "live") return;
  const isSocketFailing = isCrowdedOut || failures > 1 || silence() > DOUBT_MS;
  const interval = isCrowdedOut ? CROWDED_POLL_MS : POLL_MS;
  if (isSocketFailing && Date.now() - polledAt > interval) poll();
}

function showNotice(id, isShown) {
  document.getElementById(id)?.toggleAttribute("hidden", !isShown);
}

function tend() {
  tendSocket();
  pollIfDue();
  const isWithoutSockets = state === "polling" && isBlocked;
  showNotice("polling", isWithoutSockets && !isCrowdedOut);
  showNotice("no-room", isSpectator && (isWithoutSockets || isCrowdedOut));
  const isCutOff = state === "waiting" && failures >= FAILURES_TO_TELL && !isCrowdedOut;
  showNotice("cut-off", isCutOff && (isSpectator || !isCrowd));
}

function wake() {
  if (!isCrowdedOut) reopenAt = 0;
  ping();
}

export function connect(show) {
  deliver = show;
  open();
  setInterval(tend, 100);
  for (const type of ["online", "focus", "pageshow"]) addEventListener(type, wake);
  document.addEventListener("visibilitychange", wake);
}

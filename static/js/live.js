// Keeps the page current: by socket when it can, by asking when it cannot.
import { setServerTime } from "./page.js";

const { socket: path, poll: pollPath, version } = document.body.dataset;
const isCrowd = path.startsWith("/ws/");
// A socket that died while the phone slept says nothing, so it is questioned. The crowd is too many to do it often.
const PING_MS = isCrowd ? 20000 : 1200;
const DOUBT_MS = 1000;
const DEAD_MS = 4000;
const POLL_MS = isCrowd ? 2500 : 1000;
const LABELS = { live: "Live", polling: "Live, slowly", waiting: "Reconnecting…" };

let socket = null;
let state = "waiting";
let shown = Number(version);
let held = shown; // the last version that is known to have arrived whole
let failures = 0;
let isGreeted = false; // by the present socket
let isBlocked = false; // the server answers, but no socket reaches it
let heardAt = 0; // when the socket last spoke
let askedAt = 0; // when it was last given something to answer, if it has not yet
let openAt = 0;
let polledAt = 0;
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
    shown = message.v;
    held = "whole" in message ? shown : shown - 1; // a large change comes in several frames
    deliver(message);
  }
}

function open() {
  const opened = (socket = new WebSocket(new URL(`${path}?v=${held}`, location.href.replace(/^http/, "ws"))));
  askedAt = Date.now();
  opened.onclose = () => opened === socket && abandon();
  opened.onmessage = ({ data }) => {
    if (opened !== socket) return;
    [heardAt, askedAt, failures] = [Date.now(), 0, 0];
    [isGreeted, isBlocked] = [true, false];
    setState("live");
    receive(JSON.parse(data));
  };
}

function abandon() {
  const old = socket;
  isBlocked = state === "polling" && !isGreeted;
  [socket, isGreeted] = [null, false];
  old.close();
  if (state === "live") setState("waiting");
  // Spread out, so that a whole hall does not knock in the same instant.
  openAt = Date.now() + Math.min(isBlocked ? 10000 : 1500, 200 * 2 ** failures++) * (0.5 + Math.random());
}

export async function poll() {
  if (isPolling) return;
  isPolling = true;
  try {
    const response = await fetch(`${pollPath}?v=${shown}`, { headers: { Accept: "application/json" }, signal: AbortSignal.timeout(5000) });
    if ([401, 403, 404].includes(response.status)) return location.reload(); // the page will say why
    if (!response.ok) throw new Error(response.statusText);
    const frame = response.status === 200 && (await response.json());
    if (hasSocket()) return;
    // A socket sends only what differs from its own last frame, so it cannot carry on from this one.
    if (frame && isGreeted) abandon();
    if (frame) receive({ ...frame, whole: Date.now() - polledAt > 3 * POLL_MS }); // steady polling still plays scenes
    setState("polling");
  } catch {
    if (!hasSocket()) setState("waiting");
  } finally {
    [isPolling, polledAt] = [false, Date.now()];
  }
}

export function say(message) {
  if (state !== "live" || socket?.readyState !== WebSocket.OPEN) return false;
  socket.send(JSON.stringify(message));
  return true;
}

function ping() {
  if (say({ ping: 1 })) askedAt ||= Date.now();
}

/** Resolves with the server's answer, or with null if the socket gave none in time. */
export function request(message, patience) {
  const ref = ++lastRef;
  return new Promise((resolve) => {
    if (!say({ ...message, ref })) return resolve(null);
    askedAt ||= Date.now();
    awaited.set(ref, resolve);
    setTimeout(() => resolve(null), patience);
  }).finally(() => awaited.delete(ref));
}

function tend() {
  const now = Date.now();
  const silence = socket && askedAt ? now - askedAt : 0;
  if (!socket && now >= openAt) open();
  else if (silence > DEAD_MS * (socket?.readyState === WebSocket.OPEN ? 1 : 3)) abandon();
  else if (silence > DOUBT_MS && state === "live") setState("waiting");
  else if (!askedAt && now - heardAt > PING_MS) ping();
  if (state !== "live" && (failures > 1 || silence > DOUBT_MS) && now - polledAt > POLL_MS) poll();
  const advice = document.getElementById("polling");
  if (advice) advice.hidden = state !== "polling" || !isBlocked;
}

function wake() {
  openAt = 0;
  ping();
}

export function connect(show) {
  deliver = show;
  open();
  setInterval(tend, 100);
  for (const type of ["online", "focus", "pageshow"]) addEventListener(type, wake);
  document.addEventListener("visibilitychange", wake);
}

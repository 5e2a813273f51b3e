// Fetches a jouster whose eyes are elsewhere: by the horn, the tab's title and, if they allow it, a notification.
import { memory, on, whenDrawn } from "./page.js";
import { horn, wakeSound } from "./sound.js";

const title = document.title;
const notifyButton = document.querySelector("[data-notify]");
const has = (selector) => Boolean(document.querySelector(selector));
const permission = () => (isSecureContext ? window.Notification?.permission : undefined);
let lastCall = "";
let hadMatch = has("[form=to-grudge]"); // one that was agreed before this page opened may have been left on purpose
let notification = null;

// The horn needs no asking for, but a browser plays nothing until the page is touched.
const wantsHorn = () => memory.get("sound") !== false;
function readyHorn() {
  if (wantsHorn()) wakeSound();
}
for (const gesture of ["click", "keydown"]) document.addEventListener(gesture, readyHorn);

function notify(words) {
  if (permission() !== "granted" || document.hasFocus()) return;
  try {
    notification = new Notification(words, { body: title, tag: "summons", renotify: true });
    notification.onclick = () => focus();
  } catch {} // a phone's browser takes them only from a service worker
}
addEventListener("focus", () => notification?.close());

function summon(words) {
  if (navigator.userActivation?.hasBeenActive) navigator.vibrate?.([120, 60, 120]); // refused until the page is touched
  if (wantsHorn()) horn();
  notify(words);
}

/** Why this knight is wanted. `key` tells one call from the next. */
function presentCall() {
  const bout = document.querySelector("#lists .live[data-own]");
  if (bout) return { key: bout.id, words: "You are called to the lists!" };
  if (has(".prospect.urgent")) return { key: "next", words: "You are next!" };
  if (has("[data-challenged]")) return { key: "challenged", words: "You are challenged!" };
  return { key: "", words: "" };
}

function showTitle(call) {
  const isRiding = has("#controls[data-turn]");
  const isAwaited = isRiding && !has("#controls [aria-pressed=true]");
  if (isAwaited) document.title = `Your move! ${title}`;
  else if (call.key && !isRiding) document.title = `${call.words} ${title}`;
  else document.title = title;
}

function goToNewMatch() {
  const button = document.querySelector("[form=to-grudge]");
  if (button && !hadMatch) button.click();
  hadMatch = Boolean(button);
}

whenDrawn(() => {
  const call = presentCall();
  if (call.key && call.key !== lastCall) summon(call.words);
  lastCall = call.key;
  showTitle(call);
  goToNewMatch();
});

// A practice or a grudge match gives way to the tourney.
document.addEventListener("htmx:afterSwap", () => {
  const isCalled = has("[data-recall]");
  const isCutShort = has("[data-recall-if-riding]") && has("[data-riding]");
  if (isCalled && wantsHorn()) horn();
  if (isCalled || isCutShort) setTimeout(() => location.assign(document.querySelector(".recall a").href), 1000);
});

notifyButton.hidden = permission() !== "default";
on("click", "[data-notify]", async () => {
  await Notification.requestPermission();
  notifyButton.hidden = permission() !== "default";
});

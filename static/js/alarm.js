// Fetches a knight whose eyes are elsewhere: by the horn, a buzz and, if they allow it, a notification.
import { memory, on } from "./page.js";
import { horn, wakeSound } from "./sound.js";

const TAG = "summons";
const title = document.title;
const canNotify = isSecureContext && "Notification" in window && "serviceWorker" in navigator;
const permission = () => (canNotify ? Notification.permission : "denied");
let notifier = null;

// The horn needs no asking for. A browser lets it sound once this page, or the one that led here, has been touched.
const wantsHorn = () => memory.get("sound") !== false;
function readyHorn() {
  if (wantsHorn()) wakeSound();
}
readyHorn();
for (const gesture of ["click", "keydown"]) document.addEventListener(gesture, readyHorn);

export function sound(words) {
  if (navigator.userActivation?.hasBeenActive) navigator.vibrate?.([120, 60, 120]); // refused until the page is touched
  if (wantsHorn()) horn();
  if (!notifier?.active || permission() !== "granted" || document.hasFocus()) return;
  notifier.showNotification(words, { body: title, tag: TAG, renotify: true, data: location.href });
}

/** Puts these words, if there are any, at the front of the tab's title. */
export function flagTab(words) {
  document.title = words ? `${words} ${title}` : title;
}

addEventListener("focus", async () => {
  const shown = (await notifier?.getNotifications({ tag: TAG })) ?? [];
  for (const notification of shown) notification.close();
});

/** A phone takes notifications only from a service worker. */
async function readyNotifier() {
  document.querySelector("[data-notify]")?.toggleAttribute("hidden", permission() !== "default");
  if (permission() === "granted") notifier = await navigator.serviceWorker.register(new URL("notifier.js", import.meta.url));
}
readyNotifier();
on("click", "[data-notify]", () => Notification.requestPermission().then(readyNotifier));

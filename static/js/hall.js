// The hall screen and the overlay.
import { all, memory, on, stayAwake, whenDrawn } from "./page.js";
import { proclaimer } from "./proclamations.js";
import { begin } from "./show.js";
import { arrive } from "./taps.js";

const PAGE_MS = 9000;
const READER_MS = 20000; // the panel waits this long for someone who has touched it
const RENEW_MS = 15000;
const THRONG = 8; // live bouts, beyond which the featured card gives up its details

const layout = document.body.classList;
let touchedAt = 0;

/** The more bouts are live, the more columns their scores take, and the smaller they are. */
function fitScores() {
  const count = all("#lists .card.live").length;
  const columns = Math.max(2, Math.ceil(Math.sqrt(count / 2)));
  const { style } = document.body;
  style.setProperty("--columns", columns);
  style.setProperty("--shrink", Math.min(1, 2.5 / columns));
  layout.toggle("thronged", count > THRONG);
}

function hideCode(isHidden) {
  layout.toggle("codeless", isHidden);
  document.querySelector("[data-hide-code]").setAttribute("aria-pressed", isHidden);
  memory.set("codeless", isHidden);
}

/** Nobody scrolls a projector, so what does not fit is shown a page at a time. */
function turnPage() {
  if (Date.now() - touchedAt < READER_MS) return;
  const pages = document.querySelector(".pageturner");
  const atEnd = pages.scrollTop + pages.clientHeight >= pages.scrollHeight - 8;
  pages.scrollTo({ top: atEnd ? 0 : pages.scrollTop + pages.clientHeight * 0.85 });
}

/** The site's address changes when its link is opened, or comes back under a new name. */
async function renewInvitation() {
  const response = await fetch(location.href).catch(() => null); // the connection's light tells of a failure
  if (!response?.ok) return;
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  document.querySelector(".invitation").replaceWith(page.querySelector(".invitation"));
}

if (layout.contains("hall")) {
  hideCode(Boolean(memory.get("codeless")));
  on("click", "[data-hide-code]", () => hideCode(!layout.contains("codeless")));
  on("click", "[data-hide-code]", arrive);
  for (const type of ["pointerdown", "wheel", "keydown"]) on(type, ".pageturner", () => (touchedAt = Date.now()));
  setInterval(turnPage, PAGE_MS);
  if (document.querySelector("[data-renews]")) setInterval(renewInvitation, RENEW_MS);
  stayAwake();
} else {
  document.getElementById("stage").classList.add("clear");
}

whenDrawn(fitScores);
begin({ proclaimer, lingers: false });

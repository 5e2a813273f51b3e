// Opens a keepsake's replays. Each gets a frame of its own, in which replay.js finds the page that it expects.
import { all, on } from "./page.js";

const theatre = document.getElementById("theatre");
const markupOf = (selector) => all(selector).map((element) => element.outerHTML).join("");

on("click", "[data-bout]", (button) => {
  const frame = document.createElement("iframe");
  frame.title = "The replay";
  frame.srcdoc = `<!doctype html><html lang="en"><head>${markupOf("head > [data-shared]")}</head>
    <body class="narrow replay">${markupOf(".sprite")}<main>
    ${document.getElementById("scenery").innerHTML}${document.getElementById(`replay-${button.dataset.bout}`).innerHTML}
    </main><p id="toast" role="alert"></p><script type="module">import "replay.js";</script></body></html>`;
  theatre.querySelector("h2").textContent = button.dataset.title;
  theatre.append(frame);
  theatre.showModal();
});

theatre.addEventListener("close", () => theatre.querySelector("iframe").remove());

// Reorders the seeds. The form posts the knights in the order in which they stand.
import { all, on } from "./page.js";

function move(control, place) {
  const row = control.closest("li");
  const rows = all(".seeds li");
  const from = rows.indexOf(row);
  const to = place(from);
  // Putting the rows back where they were would swallow the click that took the focus from a number.
  if (to === from && control.value) return;
  rows.splice(from, 1);
  rows.splice(Math.max(0, to), 0, row);
  // The others move around it, so that it keeps the focus.
  row.before(...rows.slice(0, rows.indexOf(row)));
  row.after(...rows.slice(rows.indexOf(row) + 1));
  rows.forEach((each, index) => (each.querySelector("[type=number]").value = index + 1));
}

on("click", "[data-move]", (button) => move(button, (index) => index + Number(button.dataset.move)));
on("change", ".seeds [type=number]", (input) => move(input, (index) => (input.value ? input.value - 1 : index)));

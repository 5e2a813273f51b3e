// Reorders the seeds. The form posts the knights in the order in which they stand.
import { all, on } from "./page.js";

function move(control, place) {
  const row = control.closest("li");
  const rows = all(".seeds li").filter((each) => each !== row);
  rows.splice(Math.max(0, place(all(".seeds li").indexOf(row))), 0, row);
  // The others move around it, so that it keeps the focus.
  row.before(...rows.slice(0, rows.indexOf(row)));
  row.after(...rows.slice(rows.indexOf(row) + 1));
  rows.forEach((each, index) => (each.querySelector("[type=number]").value = index + 1));
}

on("click", "[data-move]", (button) => move(button, (index) => index + Number(button.dataset.move)));
on("change", ".seeds [type=number]", (input) => move(input, (index) => (input.value ? input.value - 1 : index)));

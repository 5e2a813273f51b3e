// Redraws a <form data-arms> as it changes, and keeps its choice lawful. The sprite says which tinctures are metals
// and which divisions are edgings; the server has the last word.

const PARTS = ["field", "division", "second", "charge", "colour"];

const tincture = (key) => document.getElementById(`t-${key}`);
const isMetal = (key) => tincture(key).hasAttribute("data-metal");
const isEdging = (key) => document.getElementById(`d-${key}`).hasAttribute("data-edging");
const chosen = (form) => Object.fromEntries(PARTS.map((part) => [part, form.elements[part].value]));

function allow(control, isLawful) {
  const options = [...control];
  for (const option of options) option.disabled = !isLawful(option.value);
  if (!isLawful(control.value)) control.value = options.find((option) => !option.disabled).value;
}

function keepLawful(form, { field, division }) {
  const shows = (key) => isMetal(key) !== isMetal(field);
  allow(form.elements.colour, shows);
  allow(form.elements.second, (key) => (isEdging(division) ? shows(key) : key !== field && !shows(key)));
  form.querySelector("[name=second]").closest(".picker-group")?.toggleAttribute("hidden", division === "plain");
}

function draw(svg, arms) {
  const [field, division, charge] = svg.children;
  field.setAttribute("fill", tincture(arms.field).getAttribute("fill"));
  division.setAttribute("fill", tincture(arms.second).getAttribute("fill"));
  division.setAttribute("href", `#d-${arms.division}`);
  charge.setAttribute("fill", tincture(arms.colour).getAttribute("fill"));
  charge.setAttribute("href", `#c-${arms.charge}`);
  charge.classList.toggle("edged", isEdging(arms.division));
}

function refresh(form) {
  keepLawful(form, chosen(form));
  const arms = chosen(form);
  draw(form.querySelector("[data-arms-preview] .arms"), arms);
  for (const sample of form.querySelectorAll("input + .arms")) {
    const { name, value } = sample.previousElementSibling;
    draw(sample, { ...arms, [name]: value });
  }
}

const refreshAll = () => document.querySelectorAll("form[data-arms]").forEach(refresh);

document.addEventListener("change", ({ target }) => {
  if (target.form?.matches("[data-arms]") && PARTS.includes(target.name)) refresh(target.form);
});
document.addEventListener("htmx:load", refreshAll);
refreshAll();

// Redraws a <form data-arms> as it changes, and keeps its choice lawful. The sprite says which tinctures are metals
// and which divisions are edgings; the server has the last word.

const PARTS = ["field", "division", "second", "charge", "colour"];

const tincture = (key) => document.getElementById(`t-${key}`);
const isMetal = (key) => tincture(key).hasAttribute("data-metal");
const isEdging = (key) => document.getElementById(`d-${key}`).hasAttribute("data-edging");
const showsOn = (field, key) => isMetal(key) !== isMetal(field);
const isSecond = ({ field, division }, key) => key !== field && showsOn(field, key) === isEdging(division);
const chosen = (form) => Object.fromEntries(PARTS.map((part) => [part, form.elements[part].value]));

function nearest(control, isLawful) {
  if (isLawful(control.value)) return control.value;
  return [...control].map(({ value }) => value).find(isLawful);
}

function allow(control, isLawful) {
  for (const option of control) option.disabled = !isLawful(option.value);
  control.value = nearest(control, isLawful);
}

function keepLawful(form, arms) {
  allow(form.elements.colour, (key) => showsOn(arms.field, key));
  allow(form.elements.second, (key) => isSecond(arms, key));
  form.querySelector("[name=second]").closest(".picker-group")?.toggleAttribute("hidden", arms.division === "plain");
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
    const offered = { ...arms, [name]: value };
    draw(sample, { ...offered, second: nearest(form.elements.second, (key) => isSecond(offered, key)) });
  }
}

const refreshAll = () => document.querySelectorAll("form[data-arms]").forEach(refresh);

document.addEventListener("change", ({ target }) => {
  if (target.form?.matches("[data-arms]") && PARTS.includes(target.name)) refresh(target.form);
});
document.addEventListener("htmx:load", refreshAll);
refreshAll();

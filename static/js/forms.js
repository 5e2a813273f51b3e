// Forms that htmx posts in the background: a refusal appears in place, and what was typed stays.
import { all, ask, on, toast } from "./page.js";

function complain(form, { detail = "", field = "" } = {}) {
  const complaint = form.querySelector(".complaint[role]");
  if (complaint) complaint.textContent = detail;
  else if (detail) toast(detail);
  for (const input of all("[aria-invalid]", form)) input.removeAttribute("aria-invalid");
  const faulty = field && form.querySelector(`[name="${CSS.escape(field)}"]:not([type=hidden])`);
  if (!faulty) return detail && complaint?.scrollIntoView({ block: "nearest" });
  faulty.setAttribute("aria-invalid", "true");
  faulty.closest("details")?.setAttribute("open", "");
  if (complaint) (faulty.closest(".pair") ?? faulty.closest("label") ?? faulty).after(complaint);
  faulty.focus();
}

function refusalIn(xhr) {
  try {
    return JSON.parse(xhr.responseText);
  } catch {
    return { detail: "The server cannot be reached. Nothing you typed is lost: try again in a moment." };
  }
}

const pressed = new WeakMap();
const saved = new WeakMap();
const sent = new WeakMap();
const valuesOf = (form) => Object.fromEntries(new FormData(form));
for (const form of all("form[data-changes-only]")) saved.set(form, valuesOf(form));
document.addEventListener("submit", ({ target, submitter }) => pressed.set(target, submitter), true);

on("htmx:configRequest", "form", (form, { detail: { formData } }) => {
  if ("confirmed" in form.dataset) formData.set("confirm", "true");
  delete form.dataset.confirmed;
  // Sending only what was changed here cannot undo what somebody else changed meanwhile.
  const now = valuesOf(form);
  sent.set(form, now);
  for (const [name, value] of Object.entries(saved.get(form) ?? {})) {
    if (now[name] === value && !["do", "next", "csrfmiddlewaretoken"].includes(name)) formData.delete(name);
  }
});

on("htmx:afterRequest", "form", async (form, { detail: { xhr, successful } }) => {
  if (successful) {
    complain(form);
    if (xhr.getResponseHeader("HX-Redirect") || form.hasAttribute("hx-target")) return;
    if (saved.has(form)) saved.set(form, sent.get(form));
    if ("reset" in form.dataset) {
      form.reset();
      form.querySelector("input:not([type=hidden])").focus();
    }
    return toast("Saved");
  }
  const refusal = refusalIn(xhr);
  if (!refusal.consequences) return complain(form, refusal);
  if (await ask(refusal.consequences)) {
    form.dataset.confirmed = "";
    pressed.get(form)?.click();
  }
});

on("htmx:confirm", "form", async (form, event) => {
  if (!event.detail.question) return;
  event.preventDefault();
  if (await ask([event.detail.question])) event.detail.issueRequest(true);
});

// A browser refuses a form in silence if the faulty field is folded away.
document.addEventListener("invalid", ({ target }) => target.closest("details")?.setAttribute("open", ""), true);

// Where a form has several buttons with grave effects, Enter in a field must not pick one.
on("keydown", "[data-no-enter] input", (input, event) => {
  if (event.key !== "Enter") return;
  event.preventDefault();
  input.dispatchEvent(new Event("change", { bubbles: true }));
});

function showWhatApplies() {
  for (const part of all("[data-when]")) {
    const [name, values] = part.dataset.when.split("=");
    part.hidden = !values.split(" ").includes(part.closest("form").elements[name].value);
    for (const control of all("input, select", part)) control.disabled = part.hidden;
  }
}
showWhatApplies();
on("change", "select", showWhatApplies);

// The visible field is in this browser's zone; the hidden one beside it is the instant that it means.
for (const local of all("[data-moment]")) {
  const instant = local.form.elements[local.dataset.moment];
  const known = new Date(instant.value);
  if (instant.value) local.value = new Date(known - known.getTimezoneOffset() * 60000).toISOString().slice(0, 16);
  local.addEventListener("input", () => (instant.value = local.value && new Date(local.value).toISOString()));
}

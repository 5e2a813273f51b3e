// Forms that htmx posts in the background: a refusal appears in place, and what was typed stays.
import { all, ask, on, renew, toast } from "./page.js";

function complain(form, { detail = "", field = "" } = {}) {
  const complaint = form.querySelector(".complaint[role]");
  if (complaint) complaint.textContent = detail;
  else if (detail) toast(detail);
  for (const input of all("[aria-invalid]", form)) input.removeAttribute("aria-invalid");
  const faulty = field && form.querySelector(`[name="${CSS.escape(field)}"]:not([type=hidden])`);
  const isOneOfMany = faulty?.type === "checkbox" && form.querySelectorAll(`[name="${CSS.escape(field)}"][type=checkbox]`).length > 1;
  if (!faulty || isOneOfMany) {
    if (detail) complaint?.scrollIntoView({ block: "nearest" });
    return;
  }
  faulty.setAttribute("aria-invalid", "true");
  faulty.closest("details")?.setAttribute("open", "");
  const row = faulty.closest(".pair") ?? faulty.closest("label") ?? faulty;
  if (complaint) row.after(complaint);
  faulty.focus();
}

function refusalIn(xhr) {
  try {
    return JSON.parse(xhr.responseText);
  } catch {
    return { detail: "The server cannot be reached. Nothing you typed is lost: try again in a moment." };
  }
}

function asServed(form) {
  const copy = form.cloneNode(true);
  copy.reset();
  return Object.fromEntries(new FormData(copy));
}

const pressed = new WeakMap();
const sent = new WeakMap();
const saved = new WeakMap(all("form").map((form) => [form, asServed(form)]));
const isCommand = (form) => form.getAttribute("action")?.endsWith("/do/");
document.addEventListener("submit", ({ target, submitter }) => pressed.set(target, submitter), true);

on("htmx:configRequest", "form", (form, { detail: { formData } }) => {
  if ("confirmed" in form.dataset) formData.set("confirm", "true");
  delete form.dataset.confirmed;
  if (!form.elements.once) renew(form);
  formData.set("once", form.elements.once.value);
  for (const local of all("[data-moment]", form)) formData.set(local.dataset.moment, instantOf(local));
  sent.set(form, Object.fromEntries(formData));
  if (isCommand(form)) addFormerValues(formData, saved.get(form));
});

/** The server saves only what differs from what the form held, so that it cannot undo somebody else's change. */
function addFormerValues(formData, former = {}) {
  for (const [name, value] of Object.entries(former)) {
    if (!name.startsWith("was.")) formData.set(`was.${name}`, value);
  }
}

/** The form's buttons were made for a moment that has passed. The page is fetched again, and keeps what was typed. */
function reopen(form, refusal) {
  const typed = all("input[type=text]", form).map(({ name, value }) => [name, value]);
  history.replaceState({ refusal, typed }, "");
  location.reload();
}

if (history.state?.refusal) {
  const { refusal, typed } = history.state;
  const form = document.querySelector("form[data-reopens]");
  history.replaceState(null, "");
  if (form) {
    for (const [name, value] of typed) form.elements[name].value = value;
    complain(form, { detail: `${refusal.detail} This page is now up to date.` });
  } else {
    toast(refusal.detail);
  }
}

function showSaved(form) {
  renew(form);
  if (form.hasAttribute("hx-target")) return;
  if ("reset" in form.dataset) {
    form.reset();
    form.querySelector("input:not([type=hidden])").focus();
  } else {
    saved.set(form, { ...saved.get(form), ...sent.get(form) });
  }
  toast("Saved");
}

on("htmx:afterRequest", "form", async (form, { detail: { xhr, successful } }) => {
  if (successful) {
    complain(form);
    const isLeaving = xhr.getResponseHeader("HX-Redirect");
    if (!isLeaving) showSaved(form);
    return;
  }
  const refusal = refusalIn(xhr);
  if (!refusal.consequences) {
    const isOutdated = xhr.status === 409 && "reopens" in form.dataset;
    return isOutdated ? reopen(form, refusal) : complain(form, refusal);
  }
  if (await ask(refusal.consequences)) {
    form.dataset.confirmed = "";
    pressed.get(form)?.click();
  }
});

on("htmx:confirm", "form", async (form, event) => {
  const question = pressed.get(form)?.dataset.ask ?? event.detail.question;
  if (!question) return;
  event.preventDefault();
  if ("confirmed" in form.dataset || "agreed" in form.dataset) return event.detail.issueRequest(true);
  if (!(await ask([question]))) return;
  // htmx forgets which button was pressed once the dialog has taken the focus.
  form.dataset.agreed = "";
  pressed.get(form)?.click();
  delete form.dataset.agreed;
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
on("change", "select, [type=radio]", showWhatApplies);
addEventListener("pageshow", () => setTimeout(showWhatApplies)); // Back restores the choices, and fires no event

// The visible field is in this browser's zone; the hidden one beside it is the instant that the page was served with.
const servedInstant = (local) => local.form.elements[local.dataset.moment].value;

function instantOf(local) {
  if (local.value === local.defaultValue) return servedInstant(local);
  return local.value && new Date(local.value).toISOString();
}

for (const local of all("[data-moment]")) {
  if (!servedInstant(local)) continue;
  const instant = new Date(servedInstant(local));
  const wallClock = new Date(instant - instant.getTimezoneOffset() * 60000);
  local.defaultValue = wallClock.toISOString().slice(0, 16);
}

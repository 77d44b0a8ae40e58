// Telling the user: toasts, errors, and words for a screen reader alone.

import { fill, h } from "./dom.js";
import { icon } from "./icons.js";
import { capital } from "./words.js";

const SHOWN_MS = 8000;

export const speak = (text) => fill(document.getElementById("spoken"), text);

/** It replaces the one before, whose Undo would no longer undo what it says. A failure stays until it is closed. */
export function toast(text, { action, failed = false } = {}) {
  const close = () => element.remove();
  const element = h(
    "div.toast",
    icon(failed ? "warning" : "check"),
    h("span", text),
    action && h("button", { onclick: () => (close(), action.run()) }, action.label),
    h("button", { onclick: close, "aria-label": "Dismiss" }, icon("close")),
  );
  fill(document.getElementById("toasts"), element);
  if (!failed) setTimeout(() => element.matches(":hover, :focus-within") || close(), SHOWN_MS);
}

export const problem = (message) => h("p.problem", { role: "alert" }, icon("warning"), h("span", capital(message)));

/** In the open dialog if there is one, since that covers the toasts. */
export function report(error) {
  if (error.name === "AbortError") return;
  const slot = [...document.querySelectorAll("dialog[open] .problems")].at(-1);
  if (slot) fill(slot, problem(error.message));
  else toast(capital(error.message), { failed: true });
}

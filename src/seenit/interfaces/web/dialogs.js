// Native modal dialogs, which keep the focus inside and give it back.

import { fill, h } from "./dom.js";
import { field, finder, iconButton, paged } from "./parts.js";
import { leaving } from "./router.js";
import { contains } from "./words.js";

const CHOICES_SHOWN = 40;
let opened = 0;

/** `signal` is aborted when it closes, and it closes when the view is left. */
export function openDialog(title, kind = "plain") {
  const [closing, id] = [new AbortController(), `dialog-${(opened += 1)}`];
  const [heading, body] = [h("h2", { id }, title), h("div.dialog-body")];
  const close = () => {
    element.close();
    element.remove();
    closing.abort();
  };
  const element = h(
    `dialog.${kind}`,
    { "aria-labelledby": id, onclose: close, onmousedown: ({ target }) => target === element && close() },
    h("div.dialog-title", heading, iconButton("close", "Close", close)),
    h("div.problems"),
    body,
  );
  leaving().addEventListener("abort", close, { signal: closing.signal });
  document.body.append(element);
  element.showModal();
  return { heading, body, close, signal: closing.signal };
}

/** Fill a dialog with a form. It stays open, and says why, if `submit` fails. */
export function showForm(dialog, content, { verb, submit, danger = false }) {
  const cancel = h("button.button", { type: "button", onclick: dialog.close }, "Cancel");
  const confirm = h(danger ? "button.button.danger" : "button.button.primary", verb);
  const onsubmit = async (event) => {
    event.preventDefault();
    if (confirm.ariaDisabled) return;
    confirm.ariaDisabled = "true";
    try {
      await submit(new FormData(event.target));
      dialog.close();
    } finally {
      confirm.ariaDisabled = null;
    }
  };
  const form = h("form.stack", { onsubmit }, content, h("div.actions.end", cancel, confirm));
  fill(dialog.body, form);
  (form.querySelector("input:checked") ?? form.querySelector("input") ?? (danger ? cancel : confirm)).focus();
}

/** Radio buttons, each as [value, title, explanation]. */
export function options(name, chosen, choices) {
  const option = ([value, title, detail]) => {
    const radio = h("input", { type: "radio", name, value, checked: value === chosen });
    return h("label.option", radio, h("span", h("strong", title), h("span.muted", detail)));
  };
  return h("div.options", { role: "radiogroup", "aria-label": name }, choices.filter(Boolean).map(option));
}

/** `type` is "date" or "datetime-local". */
export const periodFields = (type, { after, before }, required = false) =>
  h(
    "div.pair",
    field("From", { type, name: "after", value: after, required }),
    field("Until", { type, name: "before", value: before, required }),
  );

/** Pick one of many, found by its `name`. Enter picks the first. */
export function choose(title, items, { name, draw }, onChosen) {
  const dialog = openDialog(title, "chooser");
  const list = h("div.choices");
  const row = (item) => h("button.row", { onclick: () => (dialog.close(), onChosen(item)) }, draw(item));
  const find = (text) => {
    const found = items.filter((item) => contains(name(item), text));
    fill(list, found.length ? paged("ul", found, CHOICES_SHOWN, row) : h("p.muted", "Nothing matches."));
  };
  const onsubmit = (event) => {
    event.preventDefault();
    list.querySelector("button")?.click();
  };
  find("");
  fill(dialog.body, h("form", { onsubmit }, finder("Find by name", "", find)), list);
  dialog.body.querySelector("input").focus();
}

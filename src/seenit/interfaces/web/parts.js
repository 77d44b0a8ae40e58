// Pieces that several views are made of.

import { fill, h } from "./dom.js";
import { icon } from "./icons.js";
import { changed, go } from "./router.js";

export const button = (symbol, text, onclick, attributes = {}) =>
  h("button.button", { type: "button", onclick, ...attributes }, icon(symbol), text);

export const iconButton = (symbol, name, onclick) =>
  h("button.round", { type: "button", onclick, "aria-label": name, title: name }, icon(symbol));

export const header = (title, detail, ...actions) =>
  h("header.heading", h("div", h("h1", title), detail && h("p.muted", detail)), h("div.actions", actions));

export const section = (title, detail, ...content) =>
  h("section.section", h("div.section-title", h("h2", title), detail && h("span.muted", detail)), content);

export const nothing = (symbol, title, ...content) => h("div.nothing", icon(symbol), h("h2", title), content);

export const waiting = (text) => h("p.waiting", h("span.spinner"), text);

export const field = (name, attributes) => h("label.field", name, h("input", attributes));

export function finder(name, value, onFind) {
  const oninput = ({ target }) => onFind(target.value);
  const attributes = { type: "search", placeholder: name, "aria-label": name, value, oninput, autocomplete: "off" };
  return h("label.finder", icon("search"), h("input", attributes));
}

/** Buttons of which one is pressed, each as [text, what it changes in the address, whether it is pressed]. */
export function segments(name, choices) {
  const segment = ([text, params, pressed], index) => {
    const onclick = () => go(changed(params));
    return h("button", { type: "button", id: `${name}-${index}`, "aria-pressed": pressed, onclick }, text);
  };
  return h("div.segments", { role: "group", "aria-label": name }, choices.map(segment));
}

/** A list that draws `size` items at a time. */
export function paged(selector, items, size, draw) {
  const [list, foot] = [h(selector), h("div.more")];
  const showMore = () => {
    const added = items.slice(list.children.length, list.children.length + size).map((item) => h("li", draw(item)));
    list.append(...added);
    if (foot.contains(document.activeElement)) added[0].querySelector("a, button")?.focus();
    const left = items.length - list.children.length;
    const text = left > size ? `Show ${size} more of ${left.toLocaleString()}` : `Show ${left} more`;
    fill(foot, left > 0 && button("add", text, showMore));
  };
  showMore();
  return [list, foot];
}

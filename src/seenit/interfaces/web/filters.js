// Chips that narrow a view to a person, a source or a period. Their values live in the address.

import { given } from "./api.js";
import { choose, openDialog, periodFields, showForm } from "./dialogs.js";
import { h } from "./dom.js";
import { icon } from "./icons.js";
import { label, people, sources } from "./known.js";
import { sourceIcon } from "./moments.js";
import { avatar } from "./pictures.js";
import { changed, go } from "./router.js";
import { date, fileName, localTime, midnight, period, zoned } from "./words.js";

const RECENT_DAYS = { Today: 0, "Last 7 days": 6, "Last 30 days": 29 };

export const PEOPLE = { name: label, draw: (person) => [avatar(person), h("span.grow", label(person))] };
export const SOURCES = {
  name: ({ source }) => fileName(source),
  draw: ({ source, at }) => [sourceIcon(source), h("span.grow", fileName(source)), h("span.muted", date(at))],
};

export const newestFirst = (list) => list.toSorted((one, other) => Date.parse(other.at) - Date.parse(one.at));

/** The filters in an address, as the server takes them. */
export const filtersOf = ({ person, source, after, before }) =>
  given({ person, source, after: zoned(after), before: zoned(before) });

function chip(keys, symbol, name, value, onclick) {
  const id = `filter-${keys[0]}`;
  const clear = () => {
    document.getElementById(id).focus();
    go(changed(Object.fromEntries(keys.map((key) => [key, null]))));
  };
  return h(
    value ? "span.chip.set" : "span.chip",
    h("button", { id, type: "button", onclick, "aria-haspopup": "dialog" }, symbol, h("span", value || name)),
    value && h("button", { type: "button", onclick: clear, "aria-label": `Clear: ${value}` }, icon("close")),
  );
}

export function personChip(key, params, name, prefix = "") {
  const person = people.get(Number(params[key]));
  const value = params[key] && prefix + (person ? label(person) : params[key]);
  const pick = async () => choose(name, await people.load(), PEOPLE, ({ id }) => go(changed({ [key]: id })));
  return chip([key], person ? avatar(person) : icon("person"), name, value, pick);
}

function pickPeriod(params) {
  const recent = Object.entries(RECENT_DAYS).map(([name, days]) =>
    h("a.button", { href: changed({ after: localTime(midnight(Date.now(), -days)), before: null }) }, name),
  );
  // The last day that is chosen counts in full, so the period ends at the midnight after it.
  const dayOf = (time) => (isNaN(time) ? null : localTime(time).split("T")[0]);
  const startOf = (day, daysLater) => day && localTime(midnight(`${day}T12:00`, daysLater));
  const days = { after: dayOf(Date.parse(params.after)), before: dayOf(Date.parse(params.before) - 1) };
  showForm(openDialog("Dates"), [h("div.actions", recent), periodFields("date", days)], {
    verb: "Apply",
    submit: (form) => go(changed({ after: startOf(form.get("after"), 0), before: startOf(form.get("before"), 1) })),
  });
}

export function filterChips(params) {
  const pickSource = async () =>
    choose("Source", newestFirst(await sources.load()), SOURCES, ({ source }) => go(changed({ source })));
  return [
    personChip("person", params, "Person"),
    chip(["source"], icon("sources"), "Source", params.source && fileName(params.source), pickSource),
    chip(["after", "before"], icon("calendar"), "Dates", period(params), () => pickPeriod(params)),
  ];
}

// When things happened, as bars that zoom the timeline in. It is drawn from the list of sources, and costs no query.

import { h } from "./dom.js";
import { metIn, people } from "./known.js";
import { changed } from "./router.js";
import { date, dateAndTime, localTime, midnight, period } from "./words.js";

const [MINUTE, HOUR, DAY] = [60_000, 3_600_000, 86_400_000];
const STEPS = [MINUTE, 5 * MINUTE, 15 * MINUTE, HOUR, 3 * HOUR, 6 * HOUR, DAY, 7 * DAY, 28 * DAY, 364 * DAY];
const [FEWEST_BARS, MOST_BARS] = [24, 96];
const KEYS = { ArrowLeft: -1, ArrowRight: 1 };

/** Round local times that cover the span. Days are stepped by the calendar, since some have 23 or 25 hours. */
function edges(first, last, widen) {
  const step = STEPS.find((each) => (last - first) / each <= MOST_BARS) ?? (last - first) / MOST_BARS;
  const spare = widen ? Math.max(0, Math.floor((FEWEST_BARS - (last - first) / step) / 2)) : 0;
  const start = first - ((first - midnight(first)) % step);
  const edge = (index) => (step < DAY ? start + index * step : +midnight(start, (index * step) / DAY));
  const found = [edge(-spare)];
  while (found.at(-1) < last + spare * step) found.push(edge(found.length - spare));
  return { step, found };
}

/** Arrow keys move along the bars, which are one stop for Tab. */
function rove(event) {
  const bars = [...event.currentTarget.querySelectorAll("a")];
  const next = bars[bars.indexOf(event.target) + KEYS[event.key]];
  if (!next) return;
  [event.target.tabIndex, next.tabIndex] = [-1, 0];
  next.focus();
}

export function overview(sources, params) {
  const person = people.get(Number(params.person));
  const theirs = person && new Set([...metIn(person), ...person.mentioned_in]);
  const [after, before] = [Date.parse(params.after) || -Infinity, Date.parse(params.before) || Infinity];
  const spans = sources
    .filter(({ source }) => (params.source ?? source) === source && (!theirs || theirs.has(source)))
    .map(({ at, seconds, memories }) => ({ from: Date.parse(at), to: Date.parse(at) + 1000 * seconds + 1, memories }))
    .filter(({ from, to, memories }) => memories && to > after && from < before);
  if (!spans.length) return null;

  const bounded = isFinite(before - after);
  const first = bounded
    ? after
    : Math.max(
        after,
        spans.reduce((least, { from }) => Math.min(least, from), Infinity),
      );
  const last = bounded
    ? before
    : Math.min(
        before,
        spans.reduce((most, { to }) => Math.max(most, to), -Infinity),
      );
  const { step, found } = edges(first, last, !bounded);
  if (found.length <= 2) return null;
  // A source's memories are taken as spread evenly over its length.
  const share = ({ from, to, memories }, start, end) =>
    (memories * Math.max(0, Math.min(to, end) - Math.max(from, start))) / (to - from);
  const amounts = found.slice(1).map((end, bar) => spans.reduce((sum, span) => sum + share(span, found[bar], end), 0));
  const [most, stop] = [Math.max(...amounts), amounts.findLastIndex(Boolean)];

  const bars = amounts.map((amount, index) => {
    if (!amount) return h("span");
    const span = { after: localTime(found[index]), before: localTime(found[index + 1]) };
    const [title, style] = [period(span), { "--height": amount / most }];
    return h("a", { href: changed(span), title, "aria-label": title, style, tabindex: index === stop ? 0 : -1 });
  });
  const marks = [0, found.length >> 1, -1].map((index) =>
    h("span", (step < DAY ? dateAndTime : date)(found.at(index))),
  );
  return h(
    "div.overview.card",
    h("div.bars", { role: "group", "aria-label": "When things were recorded", onkeydown: rove }, bars),
    h("div.axis.muted", marks),
  );
}

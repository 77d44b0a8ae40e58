// Every event, by day and source. More are fetched on scrolling, and new ones as they are remembered.

import { get } from "./api.js";
import { arrange, fill, h } from "./dom.js";
import { filterChips, filtersOf } from "./filters.js";
import { forgetPeriod } from "./forget.js";
import { icon } from "./icons.js";
import { introduced, people, sources } from "./known.js";
import { hasPictures, isStream, kindOf, line, sourceIcon, tile } from "./moments.js";
import { problem, speak } from "./notices.js";
import { overview } from "./overview.js";
import { button, header, nothing, segments } from "./parts.js";
import { openMoment } from "./player.js";
import { changed, go, poll } from "./router.js";
import { welcome } from "./welcome.js";
import { counted, dotted, duration, exactTime, fileName, fullDate, midnight, nearDay, time } from "./words.js";

const PAGE = 48;
const CHECK_MS = 3000;
// Streams run side by side all day, so each is shown a quarter of an hour at a time.
const STREAM_BLOCK_MS = 15 * 60_000;
const SENSES = { All: undefined, Said: "speech", Seen: "scene", "On screen": "screen", Notes: "note" };

const timeOf = (entry) => Date.parse(entry.at);
const isPhoto = (source) => kindOf(source) === "photo";

/** Each photo is a source of its own, but a day's photos are shown together. */
function blockOf(entry) {
  if (isPhoto(entry.source)) return "photos";
  return `${entry.source} ${isStream(entry.source) && Math.floor(timeOf(entry) / STREAM_BLOCK_MS)}`;
}

export const gapText = ({ at, until, reason }) =>
  dotted(`Not recorded for ${duration((Date.parse(until) - Date.parse(at)) / 1000)}`, exactTime(at, until), reason);

/** Draws hits and gaps, making each element only once, so that what is on show stays put as more arrives. */
function days(parent) {
  const made = new Map();
  const once = (key, make) => made.get(key) ?? made.set(key, make()).get(key);

  const item = (entry) =>
    entry.until
      ? once(`${entry.source} ${entry.at}`, () => h("li.gap", icon("warning"), gapText(entry)))
      : once(entry.id, () => h("li", (hasPictures(entry.source) ? tile : line)(entry, openMoment)));

  function block(key, entries) {
    const [{ source }] = entries;
    const element = once(key, () => {
      const name = isPhoto(source) ? "Photos" : h("a", { href: changed({ source }) }, fileName(source));
      const list = h(hasPictures(source) ? "ol.tiles" : "ol.lines.card");
      return h("div.block", h("h3", sourceIcon(source), name, h("span.muted")), list);
    });
    const [first, last] = [entries[0], entries.at(-1)].map(timeOf).sort((one, other) => one - other);
    fill(element.querySelector("h3 .muted"), time(first, last));
    arrange(element.lastChild, entries.map(item));
    return element;
  }

  function day([start, entries]) {
    const element = once(`day ${start}`, () =>
      h("section.day", h("h2", nearDay(start) ?? fullDate(start), h("span.muted", nearDay(start) && fullDate(start)))),
    );
    const blocks = [...Map.groupBy(entries, blockOf)].map(([key, each]) => block(`${start} ${key}`, each));
    return arrange(element, element.firstChild, blocks);
  }

  return (entries) => arrange(parent, [...Map.groupBy(entries, (entry) => +midnight(entry.at))].map(day));
}

async function feed(params, signal) {
  const { person, ...span } = filtersOf(params);
  const newest = params.order !== "oldest";
  const query = { ...span, person, sense: params.sense, newest_first: newest, limit: PAGE };
  const [list, foot] = [h("div"), h("div.more")];
  const draw = days(list);
  const inOrder = (one, other) => (newest ? -1 : 1) * (timeOf(one) - timeOf(other));
  let [hits, gaps, ended, loading] = [[], [], false, false];

  function redraw() {
    const reached = (gap) => ended || inOrder(gap, hits.at(-1)) <= 0;
    draw([...hits, ...gaps.filter(reached)].sort(inOrder));
    if (!hits.length) fill(foot, nothing("clock", "Nothing here", h("p", "No event fits these filters.")));
    else if (ended) fill(foot, h("p.muted", newest ? "That is the earliest." : "That is the latest."));
    else arrange(foot, more);
    // Observing anew reports the foot again, if it is still in sight.
    nearEnd.disconnect();
    if (!ended) nearEnd.observe(foot);
  }

  async function loadMore() {
    if (loading) return;
    loading = true;
    try {
      const page = await introduced(await get("timeline", { ...query, past: hits.at(-1).id }, signal));
      [hits, ended] = [[...hits, ...page], page.length < PAGE];
      redraw();
    } finally {
      loading = false;
    }
  }

  /** The first page again: a slow sense adds events behind the newest one, so asking for later ones would miss them. */
  async function loadFirst() {
    const fetched = await Promise.all([get("timeline", query, signal), person ? [] : get("gaps", span, signal)]);
    const [page, shown] = [fetched[0], new Set(hits.map((hit) => hit.id))];
    const added = await introduced(page.filter((hit) => !shown.has(hit.id)));
    if (hits.length && !added.length && fetched[1].length === gaps.length) return;
    if (hits.length && added.length) speak(counted(added.length, "new event"));
    const lastShared = page.findLast((hit) => shown.has(hit.id));
    const joint = hits.findIndex((hit) => hit.id === lastShared?.id);
    if (joint < 0) ended = page.length < PAGE;
    [hits, gaps] = [joint < 0 ? page : [...page, ...hits.slice(joint + 1)], fetched[1]];
    redraw();
  }

  const more = button("add", "Show more", loadMore);
  const nearEnd = new IntersectionObserver(([{ isIntersecting }]) => isIntersecting && loadMore(), {
    rootMargin: "800px",
  });
  signal.addEventListener("abort", () => nearEnd.disconnect());
  await loadFirst();
  if (newest) poll(loadFirst, CHECK_MS, signal);
  return [list, foot];
}

export async function timelineView({ params, signal }) {
  const events = feed(params, signal).catch((error) => problem(error.message));
  const [watched] = await Promise.all([sources.load(), people.load()]);
  if (!watched.length) return welcome(signal);
  const senses = Object.entries(SENSES).map(([name, sense]) => [name, { sense }, sense === params.sense]);
  const oldest = params.order === "oldest";
  const turn = () => go(changed({ order: oldest ? null : "oldest" }));
  return [
    header(
      "Timeline",
      null,
      button("sort", oldest ? "Oldest first" : "Newest first", turn, { id: "order" }),
      button("forget", "Forget a period", () => forgetPeriod(params)),
    ),
    h("div.chips", segments("Sense", senses), filterChips(params)),
    overview(watched, params),
    await events,
  ];
}

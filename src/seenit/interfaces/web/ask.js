// The home view: a question and its answer, a plain search, or before either a glance at the memory.

import { get } from "./api.js";
import { answer, dropAnswers } from "./answer.js";
import { h } from "./dom.js";
import { filterChips, filtersOf, personChip } from "./filters.js";
import { icon } from "./icons.js";
import { introduced, isPassing, label, people, sources } from "./known.js";
import { citation, hasPictures, listOf, tile } from "./moments.js";
import { problem, speak } from "./notices.js";
import { nothing, paged, section, segments } from "./parts.js";
import { avatar } from "./pictures.js";
import { openMoment } from "./player.js";
import { changed, go, link, note } from "./router.js";
import { welcome } from "./welcome.js";
import { counted, dotted, duration } from "./words.js";

const [FOUND, FOUND_SHOWN, FACES_SHOWN, LATEST_SHOWN] = [60, 15, 8, 8];

function form(params) {
  const searching = params.mode === "search";
  const verb = searching ? "Search" : "Ask";
  const input = h("input", {
    id: "question",
    type: "search",
    value: params.q ?? params.draft,
    placeholder: searching ? "Words said or seen" : "Ask what it saw or heard",
    "aria-label": searching ? "Words to search for" : "Question",
    autocomplete: "off",
    enterkeyhint: "search",
    dir: "auto",
    // Choosing a filter draws the view again, and must not lose what has been typed.
    onchange: () => params.q || note({ draft: input.value }),
  });
  const onsubmit = (event) => {
    event.preventDefault();
    dropAnswers();
    go(changed({ q: input.value.trim(), draft: null, guess: null }));
  };
  const modes = segments("Mode", [
    ["Ask", { mode: null }, !searching],
    ["Search", { mode: "search", guess: null }, searching],
  ]);
  const submit = h("button.button.primary", { id: "submit" }, h("span", verb), icon("go"));
  return h(
    "form.asking",
    { role: "search", onsubmit },
    h("div.question", icon(searching ? "search" : "ask"), input, submit),
    h("div.chips", modes, !searching && personChip("asker", params, "Asking as", "As "), filterChips(params)),
  );
}

async function results(params, signal) {
  const hits = await introduced(await get("search", { q: params.q, k: FOUND, ...filtersOf(params) }, signal));
  speak(counted(hits.length, "result"));
  if (!hits.length) return nothing("search", "Nothing found", h("p", "Try other words, or fewer filters."));
  const list = paged("ol.citations", hits, FOUND_SHOWN, (hit) => citation(hit, openMoment));
  return section("Results", "the best first", list);
}

async function glance(params, signal) {
  const query = { newest_first: true, limit: LATEST_SHOWN, ...filtersOf(params) };
  const latest = await introduced(await get("timeline", query, signal));
  const met = (await people.load()).filter((person) => person.seconds && !isPassing(person));
  const face = (person) => h("li", h("a", { href: link(`people/${person.id}`) }, avatar(person), label(person)));
  const all = (path, text) => h("a", { href: link(path) }, text);
  const moments = latest.some((hit) => hasPictures(hit.source))
    ? listOf("ol.tiles", latest, tile, openMoment)
    : listOf("ol.citations.two", latest, citation, openMoment);
  return [
    met.length && section("People", all("people", "Everyone"), h("ul.faces", met.slice(0, FACES_SHOWN).map(face))),
    latest.length && section("Latest", all("timeline", "The whole timeline"), moments),
  ];
}

function extent(watched) {
  const total = (key) => watched.reduce((sum, source) => sum + source[key], 0);
  const memories = `${counted(total("memories"), "memory", "memories")} from ${counted(watched.length, "source")}`;
  return dotted(memories, total("seconds") >= 1 && duration(total("seconds")));
}

export async function askView({ params, signal }) {
  const failed = (error) => problem(error.message);
  const asking = params.q && params.mode !== "search";
  const below = asking ? null : (params.q ? results : glance)(params, signal).catch(failed);
  const [watched] = await Promise.all([sources.load(), people.load()]);
  if (!watched.length) return welcome(signal);
  const title = params.q
    ? h("h1.unseen", params.q)
    : h("header.hero", h("h1", "What do you want to recall?"), h("p.muted", extent(watched)));
  return h("div.ask", title, form(params), asking ? answer(params, signal) : await below);
}

// An answer as it is worked out: each search when it happens, then the answer and the moments that prove it.

import { given, Problem, server, stream } from "./api.js";
import { fill, h } from "./dom.js";
import { filtersOf } from "./filters.js";
import { icon } from "./icons.js";
import { introduced } from "./known.js";
import { citation, line, listOf } from "./moments.js";
import { problem, speak } from "./notices.js";
import { section, waiting } from "./parts.js";
import { openMoment } from "./player.js";
import { changed } from "./router.js";
import { dotted } from "./words.js";

const TOOLS = {
  search_node: "Searched the memories",
  search_clip: "Searched the clips",
  list_all: "Listed every mention",
  before: "Looked at what came before",
  after: "Looked at what came after",
  causes: "Followed causes",
  summary: "Summed up",
  profile: "Looked up a person",
  last_seen: "Looked for the last sighting",
  in_place: "Looked in a place",
  look: "Looked again at the pictures",
};
const BEST_SHOWN = 2;
const NOT_HELD = "The memory does not hold that.";

// Going back to an answer should not ask again.
const answers = new Map();
export const dropAnswers = () => answers.clear();
server.addEventListener("changed", dropAnswers);

function step({ tool, query, person, hits }) {
  const what = [h("span.muted", dotted(TOOLS[tool] ?? tool, person)), h("span.query", { dir: "auto" }, query)];
  if (!hits.length) return h("li", what, h("span.muted", "Nothing found"));
  const lines = (some) => listOf("ol", some, line, openMoment);
  const [best, rest] = [hits.slice(0, BEST_SHOWN), hits.slice(BEST_SHOWN)];
  return h("li", what, lines(best), rest.length && h("details", h("summary", `${rest.length} more`), lines(rest)));
}

function outcome({ answer, evidence }, guessed) {
  if (answer === null) {
    const guess = h("a.button", { href: changed({ guess: 1 }) }, icon("ask"), "Guess anyway");
    const search = h("a.button", { href: changed({ mode: "search" }) }, icon("search"), "Show the nearest matches");
    return h("div.answer.unknown", h("p.said", NOT_HELD), h("div.actions", guess, search));
  }
  const title = h("h2", icon("ask"), guessed ? "A guess, which may be wrong" : "Answer");
  const citations = listOf("ol.citations", evidence, citation, openMoment);
  return [
    h("div.answer", title, h("p.said", { dir: "auto" }, answer)),
    evidence.length && section("Evidence", "choose one to play it", citations),
  ];
}

async function ask(request, onStep, signal) {
  for await (const [name, data] of stream("ask/stream", request, signal)) {
    if (name === "error") throw new Problem(data.detail);
    await introduced(data.hits ?? data.evidence);
    if (name === "answer") return data;
    onStep(data);
  }
  throw new Problem("The server stopped before it had answered.");
}

export function answer(params, signal) {
  const request = given({
    question: params.q,
    guess: Boolean(params.guess),
    asker: params.asker,
    ...filtersOf(params),
  });
  const key = JSON.stringify(request);
  const [result, steps] = [h("div", h("div.answer.unknown", waiting("Looking through the memory…"))), h("ol.steps")];
  const addStep = (each) => steps.append(step(each));
  const finish = (found) => {
    answers.set(key, found);
    found.steps.slice(steps.children.length).forEach(addStep);
    fill(result, outcome(found, request.guess));
    speak(found.answer ?? NOT_HELD);
  };
  if (answers.has(key)) finish(answers.get(key));
  else ask(request, addStep, signal).then(finish, (error) => signal.aborted || fill(result, problem(error.message)));
  return h("div.answering", result, h("section.trail", h("h2", "How it searched"), steps));
}

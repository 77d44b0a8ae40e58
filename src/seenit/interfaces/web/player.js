// The dialog that shows one moment: its recording, and beside it the lines around an event or the history of a fact.

import { get, getMedia } from "./api.js";
import { openDialog } from "./dialogs.js";
import { fill, h, keepingFocus } from "./dom.js";
import { forget } from "./forget.js";
import { icon } from "./icons.js";
import { introduced, label, personOf } from "./known.js";
import { isStream, line, listOf, origin, who, words } from "./moments.js";
import { problem, speak } from "./notices.js";
import { button, waiting } from "./parts.js";
import { avatar } from "./pictures.js";
import { playback } from "./playback.js";
import { link } from "./router.js";
import { dateAndTime, localTime } from "./words.js";

const [LINES_BEFORE, LINES_AFTER] = [3, 8];
const HISTORY = { evidence: "Evidence", later: "Replaced by", earlier: "Replaces", contradicted_by: "Contradicted by" };

async function linesAround(hit, signal) {
  const side = (newest_first, limit) =>
    get("timeline", { source: hit.source, past: hit.id, newest_first, limit }, signal);
  const [before, after] = await Promise.all([side(true, LINES_BEFORE), side(false, LINES_AFTER)]);
  return introduced([...before.reverse(), hit, ...after]);
}

async function context(hit, open, signal) {
  if (hit.id < 0) return []; // A sighting is no event, and has no place among them.
  if (hit.kind === "episodic") {
    const marked = (each) => Object.assign(line(each, open), { ariaCurrent: each === hit ? "true" : null });
    return [h("h3", "Around this moment"), listOf("ol", await linesAround(hit, signal), marked)];
  }
  const history = await get(`facts/${hit.id}`, {}, signal);
  const parts = Object.entries(HISTORY).filter(([key]) => history[key].length);
  await introduced(parts.flatMap(([key]) => history[key]));
  const dated = (each) => line(each, open, dateAndTime(each.at));
  return parts.map(([key, title]) => [h("h3", title), listOf("ol", history[key], dated)]);
}

function caption(hit) {
  const person = (each) => h("a.person-link", { href: link(`people/${each.id}`) }, avatar(each), label(each));
  const after = isStream(hit.source) ? localTime(new Date(hit.at)) : null;
  const href = link("timeline", { source: hit.source, after, order: "oldest" });
  const what = hit.kind === "semantic" ? "this fact" : "this moment";
  return h(
    "div.caption",
    h("p", words(hit), !hit.current && h("span.badge.warn", "no longer holds")),
    h("p.muted", origin(hit)),
    h(
      "div.actions",
      hit.people.map(personOf).map(person),
      h("span.grow"),
      h("a.button", { href }, icon("clock"), "Timeline"),
      hit.id > 0 && button("forget", "Forget", () => forget(what, { id: [hit.id] })),
    ),
  );
}

export function openMoment(first) {
  const dialog = openDialog(who(first), "player");
  const [recording, told, beside] = [h("div.recording"), h("div"), h("div.context")];
  let showing = new AbortController();
  dialog.signal.addEventListener("abort", () => showing.abort());
  dialog.heading.tabIndex = -1;
  fill(dialog.body, h("div", recording, told), beside);

  function show(hit, from) {
    showing.abort();
    const { signal } = (showing = new AbortController());
    const draw = (parent, content) => {
      if (signal.aborted) return;
      const focused = parent.contains(document.activeElement);
      if (!keepingFocus(() => fill(parent, content)) && focused) dialog.heading.focus();
    };
    const drawWhenReady = (parent, promise) =>
      promise.catch((error) => problem(error.message)).then((content) => draw(parent, content));
    // A clip holds little more than its moment, so playing on goes from one moment's clip to the next.
    const onRunOut = async (reached) => {
      const after = hit.kind === "episodic" && hit.id > 0 ? { past: hit.id } : { after: hit.at };
      const later = await get("timeline", { source: hit.source, limit: 50, ...after }, signal);
      const next = later.find((each) => each.end > reached);
      if (next) show((await introduced([next]))[0], reached);
      else speak("Nothing more is remembered of this recording.");
    };
    const play = (media) => media && !signal.aborted && playback(hit, media, { signal, from, onRunOut });

    fill(dialog.heading, who(hit));
    draw(told, caption(hit));
    draw(recording, h("div.stage", waiting("Fetching the moment…")));
    drawWhenReady(recording, getMedia(`hits/${hit.id}/media`, signal).then(play));
    drawWhenReady(beside, context(hit, show, signal));
  }
  show(first);
}

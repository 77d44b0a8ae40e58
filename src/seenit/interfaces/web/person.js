// All that is known of one person.

import { get, getMedia } from "./api.js";
import { markVoice, mergeWith, nameField, split } from "./corrections.js";
import { fill, h } from "./dom.js";
import { forget } from "./forget.js";
import { graph } from "./graph.js";
import { icon } from "./icons.js";
import { introduced, label, people, sources } from "./known.js";
import { hasPictures, line, listOf, origin, position, tile, words } from "./moments.js";
import { problem } from "./notices.js";
import { button, paged, section, waiting } from "./parts.js";
import { avatar, picture } from "./pictures.js";
import { held, start } from "./playback.js";
import { openMoment } from "./player.js";
import { link, show } from "./router.js";
import { counted, date, dateAndTime, dotted, duration, fileName } from "./words.js";

const [FACTS_SHOWN, RELATIONS_SHOWN, LATEST_SHOWN, GRAPH_LATEST] = [8, 5, 6, 4];
const MARKS = { own: "the agent's own voice", ignored: "voice ignored" };
const NAMED_BY = { you: "named by you", evidence: "named from what was said or shown", label: "named in a transcript" };

function summary({ person, named_by, last_seen, last_heard }) {
  const last = (symbol, verb, moment) =>
    moment &&
    h(
      "p.muted",
      icon(symbol),
      dotted(
        `Last ${verb} ${dateAndTime(moment.at)}`,
        moment.place,
        fileName(moment.source),
      ),
    );
  return h(
    "header.profile",
    avatar(person),
    h(
      "div.grow",
      h("h1.unseen", label(person)),
      nameField(person, show),
      h(
        "p.badges",
        h("span.badge", `Person ${person.id}`),
        named_by && h("span.badge", NAMED_BY[named_by]),
        person.voice && h("span.badge.warn", MARKS[person.voice]),
      ),
      last("eye", "seen", last_seen),
      last("sound", "heard", last_heard),
    ),
  );
}

const actions = (person) =>
  h(
    "div.actions",
    h("a.button.primary", { href: link("timeline", { person: person.id }) }, icon("clock"), "Timeline"),
    h("a.button", { href: link("", { person: person.id }) }, icon("ask"), "Ask about"),
    h("span.grow"),
    button("merge", "Merge", () => mergeWith(person), { id: "merge" }),
    button("split", "Split", () => split(person), { id: "split" }),
    person.voices && button("sound", "Voice", () => markVoice(person), { id: "voice" }),
    button("forget", "Forget", () => forget(label(person), { person: person.id }, link("people"))),
  );

/** Buttons that share one player, so that two voices never speak at once. */
function voices(samples, signal) {
  const player = h("audio");
  let playing = null;
  const mark = (element, on) => {
    element.ariaPressed = on;
    element.firstChild.replaceWith(icon(on ? "pause" : "play"));
  };
  const stop = () => {
    player.pause();
    if (playing) mark(playing, false);
    playing = null;
  };
  const toggle = async (sample, element) => {
    const again = playing === element;
    stop();
    if (again) return;
    const media = await getMedia(`samples/${sample.id}`, signal);
    if (!media) return void element.replaceWith(h("span.muted", "No longer kept"));
    stop();
    mark((playing = element), true);
    player.src = held(media.blob, signal);
    start(player);
  };
  player.addEventListener("ended", stop);
  signal.addEventListener("abort", stop);
  const voice = (sample) => {
    const onclick = ({ currentTarget }) => toggle(sample, currentTarget);
    const text = [h("span.grow", `${fileName(sample.source)} at ${position(sample)}`)];
    const length = h("span.muted", duration(sample.end - sample.start));
    return h("li", h("button.row.voice", { onclick, "aria-pressed": false }, icon("play"), text, length));
  };
  return [h("ul.card.rows", samples.map(voice)), player];
}

function likeness(person, samples, signal) {
  const { face, voice } = Object.groupBy(samples, ({ kind }) => kind);
  const crop = (sample) => {
    const text = `${label(person)} is seen.`;
    const hit = {
      ...sample,
      id: -sample.id,
      kind: "episodic",
      sense: "scene",
      text,
      people: [person.id],
      current: true,
    };
    const attributes = { onclick: () => openMoment(hit), "aria-label": origin(hit), title: origin(hit) };
    return h("li", h("button", attributes, picture(`samples/${sample.id}`, icon("person"))));
  };
  return [
    face && section("Face", null, h("ul.crops", face.map(crop))),
    voice && section("Voice", null, voices(voice, signal)),
  ];
}

function relation({ person, stated, clips }) {
  const detail = dotted(stated, clips && `together in ${counted(clips, "clip")}`);
  const text = h("span.grow", h("strong", label(person)), h("span.muted", detail));
  return h("a.row", { href: link(`people/${person.id}`) }, avatar(person), text);
}

function knowledge({ facts, name_evidence, talked_about }, latest) {
  const fact = (hit) =>
    h(
      "button.row.fact",
      { onclick: () => openMoment(hit) },
      icon("fact"),
      h("span.grow", words(hit)),
      !hit.current && h("span.badge.warn", "no longer holds"),
      h("span.muted", date(hit.at)),
    );
  const dated = (hit) => line(hit, openMoment, origin(hit));
  const quoted = (title, hits) => hits.length && section(title, null, listOf("ol.lines.card", hits, dated));
  return [
    facts.length &&
      section("Facts", "choose one for its evidence and history", paged("ul.card.rows", facts, FACTS_SHOWN, fact)),
    latest.some((hit) => hasPictures(hit.source))
      ? section("Latest", null, listOf("ol.tiles", latest, tile, openMoment))
      : quoted("Latest", latest),
    quoted("Talked about", talked_about),
    quoted("How the name is known", name_evidence),
  ];
}

export async function personView({ id, signal }) {
  // It takes the longest, so it is asked for first and drawn last.
  const drawn = get("graph", { person: decodeURIComponent(id), latest: GRAPH_LATEST }, signal);
  drawn.catch(() => {});
  const [profile, samples, latest] = await Promise.all([
    get(`people/${id}`, {}, signal),
    get(`people/${id}/samples`, {}, signal),
    get("timeline", { person: decodeURIComponent(id), newest_first: true, limit: LATEST_SHOWN }, signal),
    people.load(),
    sources.load(),
  ]);
  const { person, relations } = profile;
  await introduced([...latest, ...profile.facts, ...profile.talked_about, ...profile.name_evidence]);
  const drawing = h("div.graph.card", waiting("Drawing…"));
  drawn.then(
    (around) => graph(drawing, around, profile, signal),
    (error) => fill(drawing, problem(error.message)),
  );
  const company =
    relations.length && section("Relations", null, paged("ul.card.rows", relations, RELATIONS_SHOWN, relation));
  return [
    summary(profile),
    actions(person),
    h("div.columns", h("div", knowledge(profile, latest)), h("div", likeness(person, samples, signal), company)),
    section("Graph", "the latest of what is tied to them", drawing),
  ];
}

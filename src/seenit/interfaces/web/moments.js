// A hit, drawn as a tile, a line of a transcript or a citation.

import { h } from "./dom.js";
import { icon } from "./icons.js";
import { label, personOf, sources } from "./known.js";
import { avatar, picture } from "./pictures.js";
import { clock, dateAndTime, dotted, exactTime, fileName } from "./words.js";

const SENSES = {
  speech: ["speech", "Someone"],
  scene: ["eye", "Seen"],
  screen: ["screen", "On screen"],
  note: ["text", "Note"],
  null: ["fact", "Fact"],
};
const KINDS = { video: "video", audio: "sound", photo: "photo", stream: "live", enrolment: "person" };

export const kindOf = (source) => sources.get(source)?.kind;
export const isStream = (source) => kindOf(source) === "stream";
export const hasPictures = (source) => ["video", "photo", "stream"].includes(kindOf(source));
export const sourceIcon = (source) => icon(KINDS[kindOf(source)] ?? "text");
export const senseIcon = (hit) => icon(SENSES[hit.sense][0]);

/** A stream has no beginning to count from, and a photo or typed text no place in a recording. */
const hasOffset = (hit) => hit.end > 0 && !isStream(hit.source);
export const position = (hit) => (hasOffset(hit) ? clock(hit.start) : exactTime(hit.at));
export const origin = (hit) =>
  dotted(fileName(hit.source) + (hasOffset(hit) ? ` at ${clock(hit.start)}` : ""), dateAndTime(hit.at));

const speakerOf = (hit) => hit.sense === "speech" && hit.speaker && personOf(hit.speaker);
export const who = (hit) => (speakerOf(hit) ? label(speakerOf(hit)) : SENSES[hit.sense][1]);
export const face = (hit) => (speakerOf(hit) ? avatar(speakerOf(hit)) : h("span.sense", senseIcon(hit)));

export const words = (hit) => h(hit.current ? "span.words" : "span.words.outdated", { dir: "auto" }, hit.text);
const byline = (hit) => [h("strong", who(hit)), !hit.current && h("span.badge.warn", "no longer holds")];

function still(hit, ...overlay) {
  const path = hasPictures(hit.source) && `hits/${hit.id}/thumbnail`;
  const plays = ["video", "audio", "stream"].includes(kindOf(hit.source));
  return h("span.still", picture(path, sourceIcon(hit.source)), plays && h("span.play", icon("play")), overlay);
}

export const tile = (hit, open) =>
  h(
    "button.tile",
    { onclick: () => open(hit) },
    still(hit, h("span.stamp", position(hit))),
    h("span.byline", face(hit), byline(hit)),
    words(hit),
  );

export const line = (hit, open, when = position(hit)) =>
  h(
    "button.line",
    { onclick: () => open(hit) },
    face(hit),
    h("span.grow", h("span.byline", byline(hit), h("span.muted", when)), words(hit)),
  );

export const citation = (hit, open) =>
  h(
    "button.citation",
    { onclick: () => open(hit) },
    still(hit),
    h("span.grow", h("span.byline", face(hit), byline(hit)), words(hit), h("span.muted", origin(hit))),
  );

export const listOf = (selector, hits, draw, open) =>
  h(
    selector,
    hits.map((hit) => h("li", draw(hit, open))),
  );

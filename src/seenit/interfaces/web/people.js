// Everyone, as a grid of faces to name and merge.

import { get } from "./api.js";
import { enrol, merge, nameField, undo } from "./corrections.js";
import { fill, h } from "./dom.js";
import { isPassing, label, metIn, people } from "./known.js";
import { report, speak } from "./notices.js";
import { button, finder, header, iconButton, nothing, paged, section } from "./parts.js";
import { avatar } from "./pictures.js";
import { link, note } from "./router.js";
import { capital, contains, counted, dotted, duration } from "./words.js";

const [MET_SHOWN, OTHERS_SHOWN, PAIRS_SHOWN] = [36, 24, 4];

const groupOf = (person) => (!metIn(person).length ? "mentioned" : isPassing(person) ? "passing" : "met");

function presence(person) {
  const met = metIn(person).length;
  if (!met) return counted(person.mentioned_in.length, "source");
  return dotted(person.faces + person.voices > 0 && duration(person.seconds), counted(met, "source"));
}

/** Two people can be ticked, and a bar then offers to merge them. */
function selection() {
  const bar = h("div.selection");
  let chosen = [];
  const set = (next) => {
    chosen = next.slice(-2);
    for (const box of document.querySelectorAll(".tick")) box.checked = has({ id: Number(box.value) });
    const text = chosen.length === 1 ? "Now tick the other" : chosen.map(label).join(" and ");
    const merging = chosen.length === 2 && button("merge", "Merge", () => merge(...chosen));
    const clear = iconButton("close", "Clear the selection", () => set([]));
    fill(bar, chosen.length && [chosen.map(avatar), h("span.grow", text), merging, clear]);
    speak(text);
  };
  const has = (person) => chosen.some(({ id }) => id === person.id);
  const tick = (person) =>
    h("input.tick", {
      type: "checkbox",
      value: person.id,
      checked: has(person),
      title: "Select to merge",
      "aria-label": `Select ${label(person)} to merge`,
      onchange: () => set(has(person) ? chosen.filter(({ id }) => id !== person.id) : [...chosen, person]),
    });
  return { bar, tick };
}

function card(person, tick) {
  const face = h("a", { href: link(`people/${person.id}`), "aria-label": label(person) }, avatar(person));
  const onNamed = () => {
    face.ariaLabel = label(person);
    fill(face, avatar(person));
    face.nextSibling.replaceWith(tick(person));
  };
  return h("div.person", face, tick(person), nameField(person, onNamed), h("span.muted", presence(person)));
}

function likely(merges) {
  const pairs = merges.map((each) => ({ ...each, two: each.people.map(people.get) }));
  const pair = ({ two, reason }) =>
    h(
      "div.likely.card",
      h("span.overlap", two.map(avatar)),
      h("span.grow", h("strong", two.map(label).join(" and ")), h("span.muted", capital(reason))),
      button("merge", "Merge", () => merge(...two)),
    );
  const known = pairs.filter(({ two }) => two.every(Boolean));
  return known.length && section("Probably one person", null, paged("ul.pairs", known, PAIRS_SHOWN, pair));
}

export async function peopleView({ params, signal }) {
  const everyone = await people.load({ fresh: true });
  const [{ bar, tick }, groups, proposals] = [selection(), h("div"), h("div")];
  const grid = (selector, group, size) => paged(selector, group, size, (person) => card(person, tick));
  const others = (title, detail, group) => group && section(title, detail, grid("ul.grid.small", group, OTHERS_SHOWN));

  function find(text) {
    const found = everyone.filter((person) => contains(label(person), text));
    const { met, passing, mentioned } = Object.groupBy(found, groupOf);
    const advice = everyone.length
      ? "Try a part of the name."
      : "People appear here once they are seen, heard or talked about in a source.";
    fill(
      groups,
      !found.length && nothing("people", everyone.length ? "Nobody by that name" : "Nobody yet", h("p", advice)),
      met && grid("ul.grid", met, MET_SHOWN),
      !text && proposals,
      others("Passers-by", "nameless, and there only for a moment", passing),
      others("Only talked about", "never seen or heard", mentioned),
    );
    return found;
  }
  const onFind = (text) => {
    note({ find: text });
    speak(counted(find(text).length, "person", "people"));
  };

  find(params.find ?? "");
  // These take the server longest, and the faces do not wait for them.
  get("merges", {}, signal).then((merges) => fill(proposals, likely(merges)), report);
  const named = everyone.filter((person) => person.name).length;
  return [
    header(
      "People",
      everyone.length && dotted(counted(everyone.length, "person", "people"), `${named.toLocaleString()} named`),
      finder("Find by name", params.find, onFind),
      button("add", "Add someone", enrol),
      button("undo", "Undo", undo, { id: "undo", title: "Take back the latest correction" }),
    ),
    groups,
    bar,
  ];
}

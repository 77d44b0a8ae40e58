// The graph around a person, in layers: their company, the person, their faces and voices, what those are tied to,
// and whatever else that involves.

import { openDialog } from "./dialogs.js";
import { fill, h } from "./dom.js";
import { layOut } from "./graph-layout.js";
import { icon } from "./icons.js";
import { introduced, label, personOf } from "./known.js";
import { line, listOf, senseIcon, words } from "./moments.js";
import { avatar } from "./pictures.js";
import { held } from "./playback.js";
import { openMoment } from "./player.js";
import { link } from "./router.js";
import { capital, counted, dateAndTime, dotted } from "./words.js";

const MOST_IN_A_LAYER = 5;
const ICONS = { face: "person", voice: "sound", name: "text", place: "place", object: "photo" };

const numberOf = (id) => Number(id.split("_").at(-1));
const isText = (node) => ["event", "fact"].includes(node.type);
const hitOf = (node) => ({ ...node.extra, id: numberOf(node.id) });
// The content of a name is whatever someone typed.
const sampleOf = (node, kind) => node.type !== "name" && node.content?.startsWith(`data:${kind}/`) && node.content;
const titleOf = (node) => capital((!node.extra.character && node.extra.text) || node.type);

function openEntity(node, hits) {
  const dialog = openDialog(titleOf(node));
  const [image, sound] = [sampleOf(node, "image"), sampleOf(node, "audio")];
  const bytes = sound && Uint8Array.from(atob(sound.split(",")[1]), (letter) => letter.charCodeAt(0));
  const open = (hit) => (dialog.close(), openMoment(hit));
  const content = [
    image && h("img.sample", { src: image, alt: titleOf(node) }),
    sound && h("audio", { src: held(new Blob([bytes], { type: "audio/ogg" }), dialog.signal), controls: true }),
    h("p.muted", dotted(counted(node.weight, "sighting"), dateAndTime(node.extra.first_at, node.extra.last_at))),
    listOf("ol", hits, line, open),
  ];
  fill(dialog.body, h("div.stack", content));
}

const personNode = (person) => ({
  id: `character_${person.id}`,
  element: h("a.node", { href: link(`people/${person.id}`) }, avatar(person), h("span", label(person))),
});

function entityNode(node, hits) {
  const src = sampleOf(node, "image");
  const frame = h("span.picture.avatar", src ? h("img", { src, alt: "" }) : icon(ICONS[node.type]));
  const onclick = () => openEntity(node, hits);
  return { id: node.id, element: h(`button.node.entity.${node.type}`, { onclick }, frame, h("span", titleOf(node))) };
}

function textNode(node) {
  const hit = hitOf(node);
  const attributes = { onclick: () => openMoment(hit), title: hit.text };
  return { id: node.id, element: h(`button.statement.${node.type}`, attributes, senseIcon(hit), words(hit)) };
}

function layers({ nodes, edges }, { person, relations }) {
  const centre = personNode(person);
  const texts = nodes.filter(isText).sort((one, other) => other.type.localeCompare(one.type));
  const entities = nodes.filter((node) => !isText(node)).sort((one, other) => other.weight - one.weight);
  const tiedTo = (id) => texts.filter((text) => edges.some((edge) => edge.from_id === text.id && edge.to_id === id));
  const entity = (node) => entityNode(node, tiedTo(node.id).map(hitOf));
  const theirs = entities.filter((node) => node.extra.character === centre.id);
  const [names, senses] = [true, false].map((named) => theirs.filter((node) => (node.type === "name") === named));
  // Each source that says their name has a node for it, and one of those stands for all.
  const name = names.find((node) => !senses.length || tiedTo(node.id).length);
  const own = [...senses.slice(0, MOST_IN_A_LAYER - 1), name].filter(Boolean);
  // Someone else is drawn as a person, whichever of their faces and voices the tie is to.
  const drawnAs = (node) => {
    if (own.includes(node)) return node.id;
    return name && names.includes(node) ? name.id : (node.extra.character ?? node.id);
  };
  const alias = new Map(entities.map((node) => [node.id, drawnAs(node)]));
  const involved = entities.filter((node) => node.extra.character !== centre.id && tiedTo(node.id).length);
  const far = [...Map.groupBy(involved, drawnAs)]
    .slice(0, MOST_IN_A_LAYER)
    .map(([id, [node]]) => (node.extra.character ? personNode(personOf(numberOf(id))) : entity(node)));
  const company = relations.slice(0, MOST_IN_A_LAYER).map((each) => personNode(each.person));
  const near = [own.map(entity), texts.map(textNode)];

  const byId = new Map([centre, ...near.flat(), ...far].map((node) => [node.id, node]));
  const end = (id) => byId.get(alias.get(id) ?? id);
  const ties = edges.filter((edge) => edge.holds && edge.kind !== "next");
  return {
    layers: [company, [centre], ...near, far],
    links: [
      ...[...company, ...near[0]].map((node) => [centre, node]),
      ...ties.map((edge) => [end(edge.from_id), end(edge.to_id)]).filter(([one, other]) => one && other),
    ],
  };
}

export async function graph(parent, around, profile, signal) {
  await introduced(around.nodes.filter(isText).map(hitOf));
  const drawn = layers(around, profile);
  const withinLayer = (ends) => drawn.layers.some((layer) => ends.every((node) => layer.includes(node)));
  const paths = drawn.links.map((ends) => h(withinLayer(ends) ? "path.tie.within" : "path.tie"));
  const light = (node) => () =>
    paths.forEach((path, at) => path.classList.toggle("lit", drawn.links[at].includes(node)));
  const nodes = drawn.layers.flat();
  const frames = nodes.map((node) => {
    const [on, off] = [light(node), light(null)];
    return h("foreignObject", { onmouseenter: on, onfocusin: on, onmouseleave: off, onfocusout: off }, node.element);
  });
  drawn.layers[1][0].element.classList.add("centre");
  const svg = h("svg", { role: "group", "aria-label": `The graph around ${label(profile.person)}` }, paths, frames);
  const rest = around.left_out && `${counted(around.left_out, "earlier memory", "earlier memories")} not drawn`;
  fill(parent, svg, rest && h("p.muted", rest));

  const place = () => {
    const { boxes, curve, height } = layOut(drawn.layers, svg.clientWidth);
    svg.setAttribute("height", height);
    nodes.forEach((node, at) => {
      for (const name of ["x", "y", "width", "height"]) frames[at].setAttribute(name, boxes.get(node)[name]);
    });
    paths.forEach((path, at) => path.setAttribute("d", curve(...drawn.links[at])));
  };
  place();
  addEventListener("resize", place, { signal });
}

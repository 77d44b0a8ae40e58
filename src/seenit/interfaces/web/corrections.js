// The user's word on who is who: naming, merging, splitting, adding, marking a voice, and taking any of them back.

import { post, tell } from "./api.js";
import { choose, openDialog, options, showForm } from "./dialogs.js";
import { h } from "./dom.js";
import { PEOPLE, SOURCES } from "./filters.js";
import { icon } from "./icons.js";
import { label, metIn, people, sources } from "./known.js";
import { toast } from "./notices.js";
import { field } from "./parts.js";
import { avatar } from "./pictures.js";
import { show } from "./router.js";

async function correct(path, body) {
  const correction = await post(path, body);
  tell("changed");
  toast(correction.summary, { action: correction.action !== "undo" && { label: "Undo", run: undo } });
  return correction;
}

const correctAndShow = (path, body) => correct(path, body).then(show);

export const undo = () => correctAndShow("undo");

/** A name that is changed where it stands: Enter or leaving it saves, and Escape gives up. */
export function nameField(person, onNamed) {
  const restore = () => (input.value = person.name ?? "");
  const onchange = async () => {
    const name = input.value.trim();
    if (!name || name === person.name) return restore();
    try {
      const namesake = (await people.load()).find((other) => other.name === name && other.id !== person.id);
      const correction = await correct(`people/${person.id}/name`, { name });
      Object.assign(person, correction.people[0]);
      onNamed();
      const action = { label: "Merge them", run: () => merge(namesake, person) };
      if (namesake && namesake.id !== person.id) toast(`Someone else is called ${name} too.`, { action });
    } finally {
      restore();
    }
  };
  const input = h("input.name", {
    id: `name-${person.id}`,
    value: person.name,
    placeholder: "Add a name",
    "aria-label": `Name of ${label(person)}`,
    autocomplete: "off",
    spellcheck: "false",
    dir: "auto",
    onchange,
    onkeydown: ({ key }) => key === "Escape" && restore(),
  });
  return input;
}

export function merge(one, other) {
  const figure = (person) => h("div", avatar(person), h("strong", label(person)));
  const content = [
    h("div.merging", figure(one), icon("add"), figure(other)),
    h("p", "All that is known of either will belong to one person. You can undo this."),
  ];
  const submit = () => correctAndShow(`people/${one.id}/merge`, { other: other.id });
  showForm(openDialog("Are these the same person?"), content, { verb: "Merge", submit });
}

export async function mergeWith(person) {
  const others = (await people.load()).filter(({ id }) => id !== person.id);
  choose(`Merge ${label(person)} with`, others, PEOPLE, (other) => merge(person, other));
}

export function split(person) {
  const dialog = openDialog(`Split ${label(person)}`);
  const theirs = metIn(person).map(sources.get).filter(Boolean);
  const ways = options("How", "weakest", [
    ["weakest", "This is two people", "Divide them where they differ most, or where they were merged."],
    person.voices && ["voice", "The voice is someone else's", "Such as a narrator's, or the television's."],
    theirs.length > 1 && ["source", "In one source it is someone else", "You choose the source next."],
  ]);
  const send = (body) => correctAndShow(`people/${person.id}/split`, body);
  const submit = (form) => {
    if (form.get("How") !== "source") return send({ voice: form.get("How") === "voice" });
    dialog.close();
    return choose("Where is it someone else?", theirs, SOURCES, ({ source }) => send({ source }));
  };
  showForm(dialog, ways, { verb: "Split", submit });
}

export function markVoice(person) {
  const marks = options("Voice", person.voice ?? "", [
    ["", "An ordinary voice", "What it says is remembered."],
    ["own", "The agent's own voice", "This is the robot or assistant itself, speaking."],
    ["ignored", "Ignore it", "Nothing more that it says is kept. For a radio or a television."],
  ]);
  const submit = (form) => correctAndShow(`people/${person.id}/voice`, { mark: form.get("Voice") || null });
  showForm(openDialog(`The voice of ${label(person)}`), marks, { verb: "Save", submit });
}

export function enrol() {
  const fields = [
    field("Name", { name: "name", required: true, autocomplete: "off" }),
    field("A photo or a recording of them alone", { name: "file", type: "file", required: true }),
  ];
  showForm(openDialog("Add someone"), fields, { verb: "Add", submit: (form) => correctAndShow("people", form) });
}

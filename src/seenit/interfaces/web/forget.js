// Erasing. Nothing goes until the user has seen what would.

import { post, tell } from "./api.js";
import { openDialog, periodFields, showForm } from "./dialogs.js";
import { fill, h } from "./dom.js";
import { introduced, label } from "./known.js";
import { who, words } from "./moments.js";
import { problem, toast } from "./notices.js";
import { waiting } from "./parts.js";
import { go, show } from "./router.js";
import { counted, fileName, listing, period, zoned } from "./words.js";

const MOST_NAMED = 6;
const THINGS = {
  events: "event",
  facts: "fact",
  faces: "face sighting",
  voices: "speech turn",
  clips: "kept clip",
  uploads: "uploaded file",
};

const tally = (erasure) => Object.entries(THINGS).filter(([key]) => erasure[key]);

function few(names) {
  const others = names.length - MOST_NAMED;
  return listing(others > 0 ? [...names.slice(0, MOST_NAMED), counted(others, "other")] : names);
}

function preview(erasure) {
  const count = ([key, noun]) =>
    h("li", h("strong", erasure[key].toLocaleString()), ` ${noun}${erasure[key] === 1 ? "" : "s"}`);
  const example = (hit) => h("li", h("strong", who(hit)), words(hit));
  return [
    h("p", "This is erased for good, and cannot be undone."),
    h("ul.tally", tally(erasure).map(count)),
    erasure.people.length && h("p", "Nothing will be left of ", h("strong", few(erasure.people.map(label))), "."),
    erasure.sources.length && h("p.muted", `From ${few(erasure.sources.map(fileName))}.`),
    erasure.examples.length &&
      h("ul.examples", { tabindex: 0, "aria-label": "Some of what goes" }, erasure.examples.map(example)),
    erasure.notes.map((note) => h("p.muted", note)),
  ];
}

/** `selection` is what /api/forget takes. Afterwards the page goes to `then`, or draws this view again. */
export async function forget(what, selection, then) {
  const dialog = openDialog(`Forget ${what}?`);
  fill(dialog.body, waiting("Working out what would go…"));
  const submit = async () => {
    const erased = await post("forget", { ...selection, preview: false });
    const gone = tally(erased).map(([key, noun]) => counted(erased[key], noun));
    tell("changed");
    toast([`Forgot ${listing(gone) || what}.`, ...erased.notes].join(" "));
    if (then) go(then);
    else show();
  };
  try {
    const erasure = await post("forget", { ...selection, preview: true }, dialog.signal);
    await introduced(erasure.examples);
    if (tally(erasure).length || erasure.people.length || erasure.sources.length) {
      showForm(dialog, preview(erasure), { verb: "Forget for good", submit, danger: true });
    } else fill(dialog.body, h("p", "The memory holds nothing of that."));
  } catch (error) {
    fill(dialog.body, problem(error.message));
  }
}

export function forgetPeriod(params) {
  const dialog = openDialog("Forget a period");
  const explanation = h("p", "All that was seen, heard and concluded in it goes, whoever was there.");
  const submit = (form) => {
    const { after, before } = Object.fromEntries(form);
    dialog.close();
    forget(period({ after, before }), { after: zoned(after), before: zoned(before) });
  };
  showForm(dialog, [explanation, periodFields("datetime-local", params, true)], { verb: "Show what would go", submit });
}

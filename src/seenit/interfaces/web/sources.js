// What has been watched, what is being watched now, and the way to add more.

import { activity, checkActivity, isPending } from "./activity.js";
import { get, server } from "./api.js";
import { openDialog } from "./dialogs.js";
import { fill, h, redrawing } from "./dom.js";
import { newestFirst } from "./filters.js";
import { forget } from "./forget.js";
import { icon } from "./icons.js";
import { sources } from "./known.js";
import { sourceIcon } from "./moments.js";
import { problem } from "./notices.js";
import { finder, header, iconButton, paged, section } from "./parts.js";
import { link, note } from "./router.js";
import { gapText } from "./timeline.js";
import { dropZone, uploads } from "./uploads.js";
import {
  capital,
  contains,
  counted,
  date,
  dateAndTime,
  dotted,
  duration,
  exactTime,
  fileName,
  listing,
} from "./words.js";

const [SOURCES_SHOWN, ENDED_SHOWN, GAPS_SHOWN] = [40, 4, 20];
// The delay within which speech is meant to be found.
const LATE_SECONDS = 15;

const memories = (number) => counted(number, "memory", "memories");
const timelineOf = (source, id) => h("a", { id, href: link("timeline", { source }) }, fileName(source));

const task = (mark, name, status, ...detail) =>
  h("li.task", mark, h("div.grow", h("p", h("strong", name), h("span.muted", status)), detail));

const progress = (name, value) => h("progress", { value, "aria-label": `Progress of ${name}` });

const sending = ({ name, progress: sent, error }) =>
  error
    ? task(icon("warning"), name, "Not uploaded", problem(error))
    : task(icon("upload"), name, `Uploading, ${Math.round(100 * sent)}%`, progress(name, sent));

function job({ source, status, stage, progress: done, reports }) {
  const name = fileName(source);
  const remarks = reports.map((report) => {
    const of = report.source === source ? "" : `${fileName(report.source)}: `;
    return [report.error && problem(of + report.error), report.notes.map((text) => h("p.muted", of + capital(text)))];
  });
  if (status === "queued") return task(icon("clock"), name, "Waiting its turn");
  if (status === "running") return task(h("span.spinner"), name, stage ?? "Starting", progress(name, done), remarks);
  if (status === "failed") return task(icon("warning"), name, "Failed", remarks);
  const added = reports.reduce((sum, report) => sum + report.memories, 0);
  const unchanged = reports.every((report) => report.status === "unchanged");
  return task(icon("check"), name, unchanged ? "Nothing new" : `Done, ${memories(added)}`, remarks);
}

async function openGaps(source) {
  const dialog = openDialog(`Gaps in ${fileName(source)}`);
  const gaps = (await get("gaps", { source }, dialog.signal)).reverse();
  const gap = (each) => h("p.gap", icon("warning"), dotted(date(each.at), gapText(each)));
  fill(dialog.body, paged("ul.stack", gaps, GAPS_SHOWN, gap));
}

function liveSource({ source, kind, status, lag, queued, thinned, gaps, last_at, error }, index) {
  const figure = (name, value) => h("div", h("dt.muted", name), h("dd", value));
  const missed = h("button.link", { id: `gaps-${index}`, onclick: () => openGaps(source) }, counted(gaps, "gap"));
  const name = sources.get(source) ? timelineOf(source, `live-${index}`) : fileName(source);
  return h(
    "li.card.stack",
    h("h3", icon(kind === "folder" ? "folder" : "live"), name, h("span.badge", h(`span.dot.${status}`), status)),
    h(
      "dl",
      figure("Lag", h(lag > LATE_SECONDS ? "span.badge.warn" : "span", duration(lag))),
      figure("Waiting", counted(queued, kind === "folder" ? "file" : "clip")),
      figure("Latest", last_at ? exactTime(last_at) : "none"),
      figure("Missed", gaps ? missed : "nothing"),
    ),
    thinned.length && h("p.gap", icon("warning"), `Thinning out ${listing(thinned)} to keep up`),
    error && h("p.problem", icon("warning"), h("span", capital(error))),
  );
}

function row({ source, kind, at, seconds, memories: held, senses }) {
  const detail = dotted(
    capital(kind),
    seconds >= 1 && duration(seconds),
    memories(held),
    !senses.length && "unfinished",
  );
  return h(
    "div.row.source",
    h("span.sense", sourceIcon(source)),
    h("span.grow", h("strong", { title: source }, timelineOf(source)), h("span.muted", detail)),
    h("span.muted.when", dateAndTime(at)),
    iconButton("forget", `Forget ${fileName(source)}`, () => forget(fileName(source), { source })),
  );
}

export async function sourcesView({ params, signal }) {
  let [[watched], text] = [await Promise.all([sources.load({ fresh: true }), checkActivity()]), params.find ?? ""];
  const [tasks, live, all, list] = [h("div"), h("div"), h("div"), h("div")];
  // A stream joins the list with its first clip.
  let recording = Infinity;

  const drawTasks = redrawing(tasks, ([files, jobs]) => {
    const items = [...files.map(sending), ...jobs.map(job)];
    return items.length && section("Jobs", null, h("ul.card.rows", items));
  });
  const drawLive = redrawing(
    live,
    (each) => each.length && section("Live", null, h("ul.streams", each.map(liveSource))),
  );
  const update = () => {
    const { true: pending = [], false: ended = [] } = Object.groupBy(activity.jobs, isPending);
    drawTasks([[...uploads], [...pending.reverse(), ...ended.slice(0, ENDED_SHOWN)]]);
    drawLive(activity.live);
    const begun = activity.live.filter((each) => each.last_at).length;
    if (begun > recording) reload();
    recording = begun;
  };
  const drawList = () => {
    const found = newestFirst(watched.filter(({ source }) => contains(fileName(source), text)));
    fill(list, found.length ? paged("ul.card.rows", found, SOURCES_SHOWN, row) : h("p.muted", "Nothing matches."));
    all.hidden = !watched.length;
  };
  const onFind = (typed) => {
    note({ find: (text = typed) });
    drawList();
  };
  const reload = async () => {
    watched = await sources.load({ fresh: true });
    drawList();
  };

  activity.addEventListener("update", update, { signal });
  server.addEventListener("changed", reload, { signal });
  update();
  drawList();
  fill(all, section("All sources", finder("Find a source", text, onFind), list));
  return [header("Sources"), dropZone(), tasks, live, all];
}

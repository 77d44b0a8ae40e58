// What the server is busy with: jobs and live sources, polled for the whole page.

import { get, tell, token } from "./api.js";
import { h, redrawing } from "./dom.js";
import { toast } from "./notices.js";
import { link, poll } from "./router.js";
import { counted, fileName } from "./words.js";

const CHECK_MS = 1500;

/** Tells of "update" after every look. */
export const activity = Object.assign(new EventTarget(), { jobs: [], live: [] });
export const isPending = (job) => ["queued", "running"].includes(job.status);

const summarize = redrawing(document.getElementById("activity"), ([pending, live, down]) => {
  const entry = (mark, text) => h("a", { href: link("sources") }, mark, text);
  return [
    pending && entry(h("span.spinner"), `Watching ${counted(pending, "file")}`),
    live && entry(h("span.dot.live"), `${live} live`),
    down && entry(h("span.dot.reconnecting"), `${down} reconnecting`),
  ];
});

let ended = null;

export async function checkActivity() {
  const [jobs, live] = await Promise.all([get("jobs"), get("live")]);
  const done = jobs.filter((job) => !isPending(job));
  const latest = ended && done.find((job) => !ended.has(job.id));
  ended = new Set(done.map((job) => job.id));
  Object.assign(activity, { jobs, live });
  if (latest) {
    const failed = latest.status === "failed";
    toast(`${failed ? "Could not watch" : "Watched"} ${fileName(latest.source)}.`, { failed });
    tell("changed");
  }
  const having = (status) => live.filter((source) => source.status === status).length;
  summarize([jobs.length - done.length, having("live"), having("reconnecting")]);
  activity.dispatchEvent(new Event("update"));
}

export const followActivity = () => poll(async () => token.get() && checkActivity(), CHECK_MS);

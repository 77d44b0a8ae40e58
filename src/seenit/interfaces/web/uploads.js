// Files that are dropped anywhere on the page, or chosen. They are sent one at a time, and each becomes a job.

import { activity, checkActivity } from "./activity.js";
import { token, upload } from "./api.js";
import { h } from "./dom.js";
import { icon } from "./icons.js";
import { report } from "./notices.js";
import { button } from "./parts.js";
import { go, link } from "./router.js";

/** Those that are on their way, or that were refused. */
export const uploads = new Set();
let queue = Promise.resolve();

async function send(file, entry) {
  const update = (changes) => {
    Object.assign(entry, changes);
    activity.dispatchEvent(new Event("update"));
  };
  try {
    await upload(file, { modified: Math.floor(file.lastModified / 1000) }, (progress) => update({ progress }));
  } catch (error) {
    return update({ error: error.message });
  }
  uploads.delete(entry);
  return checkActivity().catch(report);
}

function watchFiles(files) {
  for (const entry of uploads) if (entry.error) uploads.delete(entry);
  for (const file of files) {
    const entry = { name: file.name, progress: 0, error: null };
    uploads.add(entry);
    queue = queue.then(() => send(file, entry));
  }
  go(link("sources"));
}

export function dropZone() {
  const input = h("input", { type: "file", multiple: true, hidden: true, onchange: () => watchFiles(input.files) });
  return h(
    "div.drop",
    icon("upload"),
    h("p", h("strong", "Drop a file anywhere to watch it"), h("span.muted", "A video, sound, a photo or a transcript")),
    button("add", "Choose files", () => input.click(), { id: "choose" }),
    input,
  );
}

export function acceptDrops() {
  const isOurs = (event) => event.dataTransfer.types.includes("Files") && event.target.type !== "file";
  const hover = (on) => document.body.classList.toggle("dropping", on);
  addEventListener("dragover", (event) => {
    if (isOurs(event)) event.preventDefault();
    hover(isOurs(event) && Boolean(token.get()));
  });
  addEventListener("dragleave", (event) => event.relatedTarget || hover(false));
  addEventListener("drop", (event) => {
    hover(false);
    if (!isOurs(event)) return;
    event.preventDefault();
    if (token.get()) watchFiles(event.dataTransfer.files);
  });
  addEventListener("beforeunload", (event) => [...uploads].some((entry) => !entry.error) && event.preventDefault());
}

// Pictures need the token, so they are fetched here: only once near the screen, and a few at a time.

import { getMedia, server } from "./api.js";
import { h } from "./dom.js";
import { icon } from "./icons.js";
import { leaving } from "./router.js";

// A browser opens six connections to a server, and a click must find one free.
const AT_ONCE = 3;
const MOST_KEPT = 1000;

const kept = new Map();
const waiting = new Set();
let loading = 0;

server.addEventListener("changed", () => kept.clear());

const observer = new IntersectionObserver(
  (entries) => {
    for (const { target, isIntersecting } of entries) waiting[isIntersecting ? "add" : "delete"](target);
    loadNext();
  },
  { rootMargin: "300px" },
);

function loadNext() {
  for (const frame of waiting) {
    const { path } = frame.dataset;
    if (!kept.has(path) && loading >= AT_ONCE) continue;
    waiting.delete(frame);
    observer.unobserve(frame);
    if (!kept.has(path)) fetchPicture(path);
    kept.get(path).then((media) => paint(frame, media));
  }
}

function fetchPicture(path) {
  loading += 1;
  if (kept.size >= MOST_KEPT) kept.delete(kept.keys().next().value);
  const fetching = getMedia(path, leaving()).catch(() => void kept.delete(path));
  kept.set(path, fetching);
  fetching.then(() => {
    loading -= 1;
    loadNext();
  });
}

function paint(frame, media) {
  const done = () => frame.removeAttribute("data-path");
  if (!media) return done();
  const src = URL.createObjectURL(media.blob);
  const settle = ({ type, target }) => {
    URL.revokeObjectURL(src);
    if (type === "load") frame.append(target);
    done();
  };
  h("img", { src, alt: "", draggable: "false", onload: settle, onerror: settle });
}

/** Stop watching for the pictures of a view that is being left. */
export function dropPictures() {
  observer.disconnect();
  waiting.clear();
}

/** A frame that shows `fallback` until the picture at `path` has come, or if there is none. */
export function picture(path, fallback) {
  const frame = h("span.picture", { "aria-hidden": true, "data-path": path || null }, fallback);
  if (path) observer.observe(frame);
  return frame;
}

export function avatar(person) {
  const words = person.name?.match(/\p{L}\S*/gu) ?? [];
  const initials = words.filter((_, index) => [0, words.length - 1].includes(index)).map(([first]) => first);
  const frame = picture(person.faces && `people/${person.id}/portrait`, initials.join("") || icon("person"));
  frame.classList.add("avatar");
  frame.style.setProperty("--hue", (person.id * 137.5) % 360);
  return frame;
}

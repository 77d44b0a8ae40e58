// Addresses, such as #/people/7 or #/timeline?person=7, and the drawing of the view at one.

import { given } from "./api.js";
import { fill, keepingFocus } from "./dom.js";

const main = document.querySelector("main");
let [visit, shown, drawView] = [new AbortController(), null, null];

export function here() {
  const [, path, query] = location.hash.match(/^#?\/?([^?]*)\??(.*)/);
  return { path, params: Object.fromEntries(new URLSearchParams(query)) };
}

export const link = (path, params = {}) => `#/${path}?${new URLSearchParams(given(params))}`.replace(/\?$/, "");

/** This view's address, with some of its parameters changed. */
export const changed = (params) => link(here().path, { ...here().params, ...params });

export function go(address) {
  if (address === location.hash) show();
  else location.hash = address;
}

/** Change the address without drawing anything, as while someone types. */
export const note = (params) => history.replaceState(history.state, "", changed(params));

/** Aborted when this view is left. */
export const leaving = () => visit.signal;

/** Draw the view at the address. If it is the one on show, the focus stays where it is. */
export async function show() {
  visit.abort();
  const { signal } = (visit = new AbortController());
  const { path, params } = here();
  const top = history.state?.top ?? 0;
  main.setAttribute("aria-busy", "true");
  const content = await drawView(path, params, signal);
  if (signal.aborted) return;
  const kept = keepingFocus(() => fill(main, content));
  const heading = main.querySelector("h1");
  document.title = `${heading.textContent} · seenit`;
  heading.tabIndex = -1;
  if (shown !== null && !(kept && shown === path)) heading.focus({ preventScroll: true });
  shown = path;
  scrollTo(0, top);
  main.setAttribute("aria-busy", "false");
}

export function route(draw) {
  drawView = draw;
  history.scrollRestoration = "manual";
  addEventListener("hashchange", show);
  addEventListener("scrollend", () => main.ariaBusy === "false" && history.replaceState({ top: scrollY }, ""));
  show();
}

/** Call `task` at intervals while the page is in sight. A failure waits for the next turn: the shell tells of it. */
export async function poll(task, interval, signal) {
  for (;;) {
    await new Promise((resolve) => setTimeout(resolve, interval));
    if (signal?.aborted) return;
    if (!document.hidden) await task().catch(() => {});
  }
}

// The shell: which view is at which address, signing in, and what holds on every view.

import { followActivity } from "./activity.js";
import { Problem, server, token } from "./api.js";
import { askView } from "./ask.js";
import { fill, h } from "./dom.js";
import { icon } from "./icons.js";
import { problem, report } from "./notices.js";
import { button, header } from "./parts.js";
import { peopleView } from "./people.js";
import { personView } from "./person.js";
import { dropPictures } from "./pictures.js";
import { go, link, route, show } from "./router.js";
import { sourcesView } from "./sources.js";
import { timelineView } from "./timeline.js";
import { acceptDrops } from "./uploads.js";
import { signIn } from "./welcome.js";

const VIEWS = [
  { path: "", name: "Ask", symbol: "ask", draw: askView },
  { path: "timeline", name: "Timeline", symbol: "clock", draw: timelineView },
  { path: "people", name: "People", symbol: "people", draw: (at) => (at.id ? personView(at) : peopleView(at)) },
  { path: "sources", name: "Sources", symbol: "sources", draw: sourcesView },
];

const [nav, main, stopped] = ["nav", "main", "#stopped"].map((selector) => document.querySelector(selector));
let [refused, failed] = [false, false];

/** The printed link carries the token, which should stay neither in the address bar nor in the history. */
function takeToken() {
  const linked = new URLSearchParams(location.hash.slice(1)).get("token");
  if (!linked || location.hash.startsWith("#/")) return;
  token.set(linked);
  history.replaceState(null, "", link(""));
}

async function drawView(address, params, signal) {
  const [path, id] = address.split("/");
  const view = VIEWS.find((each) => each.path === path);
  VIEWS.forEach((each, index) => (nav.children[index].ariaCurrent = each === view ? "page" : null));
  document.body.classList.toggle("signed-out", !token.get());
  dropPictures();
  failed = false;
  if (!token.get()) return signIn(refused);
  try {
    if (!view) throw new Problem("There is nothing at this address.");
    return await view.draw({ id, params, signal });
  } catch (error) {
    failed = !signal.aborted;
    return h(
      "div.stack",
      header("That did not work"),
      problem(error.message),
      h("p", button("again", "Try again", show)),
    );
  }
}

function focusSearch(event) {
  const typing = event.target.matches("input:not([type=checkbox])") || document.querySelector("dialog[open]");
  if (event.key !== "/" || event.ctrlKey || event.metaKey || typing) return;
  event.preventDefault();
  const input = main.querySelector("input[type=search]");
  if (input) return input.focus();
  main.addEventListener("focusin", () => main.querySelector("input[type=search]")?.focus(), { once: true });
  go(link(""));
}

server.addEventListener("refused", () => {
  if (!token.get()) return;
  token.drop();
  refused = true;
  show();
});
server.addEventListener("unreached", () => {
  if (stopped.firstChild) return;
  fill(stopped, icon("warning"), h("p", "seenit has stopped. This page carries on once you start it again."));
});
server.addEventListener("reached", () => {
  if (stopped.firstChild && failed) show();
  fill(stopped);
});
// Whatever a click sets off ends up here if it fails.
addEventListener("unhandledrejection", (event) => {
  if (event.reason instanceof Problem || event.reason.name === "AbortError") event.preventDefault();
  report(event.reason);
});
addEventListener("keydown", focusSearch);
addEventListener("hashchange", takeToken);
document.querySelector(".skip").addEventListener("click", (event) => {
  event.preventDefault();
  main.focus();
});

fill(
  nav,
  VIEWS.map(({ path, name, symbol }) => h("a", { href: link(path) }, icon(symbol), name)),
);
takeToken();
acceptDrops();
followActivity();
route(drawView);

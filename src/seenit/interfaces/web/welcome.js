// What a newcomer sees: signing in, and an empty memory.

import { token } from "./api.js";
import { h } from "./dom.js";
import { icon } from "./icons.js";
import { sources } from "./known.js";
import { problem } from "./notices.js";
import { field } from "./parts.js";
import { poll, show } from "./router.js";
import { dropZone } from "./uploads.js";

const CHECK_MS = 3000;

export function signIn(refused) {
  const onsubmit = (event) => {
    event.preventDefault();
    const pasted = new FormData(event.target).get("token").trim();
    token.set(new URLSearchParams(pasted.split("#")[1]).get("token") ?? pasted);
    show();
  };
  return h(
    "form.sign-in.card.stack",
    { onsubmit },
    h("h1", "Sign in"),
    h("p", "Open the link that ", h("code", "seenit serve"), " printed when it started, or paste it here."),
    refused && problem("That token is not the one that this server uses."),
    field("Link or token", { id: "token", name: "token", type: "password", autocomplete: "off", required: true }),
    h("button.button.primary", "Sign in"),
  );
}

export function welcome(signal) {
  const way = (symbol, title, text, command) =>
    h("li.card", icon(symbol), h("h2", title), h("p.muted", text), h("code", command));
  poll(async () => (await sources.load({ fresh: true })).length && show(), CHECK_MS, signal);
  return h(
    "div.welcome",
    h("header.hero", h("h1", "Nothing is remembered yet"), h("p.muted", "Show it something, then ask about it.")),
    dropZone(),
    h(
      "ul.ways",
      way("live", "Watch live", "A stream, a camera, or a folder to follow.", "seenit serve --watch SOURCE"),
      way("folder", "Watch a folder", "Videos, sound, photos and transcripts.", "seenit watch ~/Videos"),
      way("ask", "Try the demo", "Three people over two days.", "seenit demo"),
    ),
  );
}

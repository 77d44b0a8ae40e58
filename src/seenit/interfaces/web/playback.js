// A recording that starts at one moment and stops at its end.

import { fill, h } from "./dom.js";
import { icon } from "./icons.js";
import { face } from "./moments.js";
import { button } from "./parts.js";

// Word times are a little early as often as late, and a last syllable should not be cut.
const TAIL_SECONDS = 0.15;
const LEAST_SECONDS = 1;

/** The address of a blob, given up with `signal`. */
export function held(blob, signal) {
  const url = URL.createObjectURL(blob);
  signal.addEventListener("abort", () => URL.revokeObjectURL(url));
  return url;
}

/** A browser may refuse to start by itself, and then its own play button is there. */
export const start = (player) => player.play().catch(() => {});

/** With `from`, an offset in the source, it plays on from there. `onRunOut` is given the offset that it got to. */
export function playback(hit, media, { signal, from, onRunOut }) {
  const [kind] = media.blob.type.split("/");
  const release = () => (player.pause?.(), player.removeAttribute("src"), player.load?.());
  signal.addEventListener("abort", release);
  const src = held(media.blob, signal);
  const player = kind === "image" ? h("img", { src, alt: hit.text }) : h(kind, { src, controls: true });
  if (kind === "image") return h("div.stage", player);

  const first = Math.max(0, hit.start - media.start);
  const last = Math.max(hit.end - media.start, first + LEAST_SECONDS) + TAIL_SECONDS;
  let [stopsAt, timer] = [from === undefined ? last : null, null];
  // `timeupdate` comes four times a second, which is too coarse to stop on.
  const watch = () => {
    clearTimeout(timer);
    if (stopsAt === null || player.paused) return;
    const left = stopsAt - player.currentTime;
    if (left > 0.02) timer = setTimeout(watch, (1000 * left) / player.playbackRate);
    else player.pause();
  };
  const playFrom = (time, until) => {
    [player.currentTime, stopsAt] = [time, until];
    start(player);
  };
  const runOut = () => onRunOut(media.start + player.duration);
  const playOn = () => (player.ended ? runOut() : playFrom(player.currentTime, null));
  const passed = () => {
    if (player.currentTime > last - 0.05) stopsAt = null;
  };
  const listeners = {
    loadedmetadata: () => playFrom(from === undefined ? first : Math.max(0, from - media.start), stopsAt),
    play: passed,
    seeking: passed,
    playing: watch,
    timeupdate: watch,
    ended: () => stopsAt === null && runOut(),
    error: () => fill(stage, h("p", icon("warning"), " This browser cannot play the recording.")),
  };
  for (const [name, listener] of Object.entries(listeners)) player.addEventListener(name, listener, { signal });
  player.playsInline = true;

  const stage = h(`div.stage.${kind}`, kind === "audio" && face(hit), player);
  const again = button("again", "Play again", () => playFrom(first, last), { id: "play-again" });
  return [stage, h("div.actions", again, button("play", "Play on", playOn, { id: "play-on" }))];
}

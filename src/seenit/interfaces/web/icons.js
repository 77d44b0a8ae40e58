import { h } from "./dom.js";

const circle = (x, y, r) => `M${x - r} ${y}a${r} ${r} 0 1 0 ${2 * r} 0a${r} ${r} 0 1 0 ${-2 * r} 0`;
const FRAME = "M6 5h12a3 3 0 0 1 3 3v8a3 3 0 0 1-3 3H6a3 3 0 0 1-3-3V8a3 3 0 0 1 3-3Z";

const PATHS = {
  ask: "M11 4l1.9 5.6 5.6 1.9-5.6 1.9L11 19l-1.9-5.6-5.6-1.9 5.6-1.9ZM19 3v4M17 5h4",
  search: `${circle(11, 11, 6.5)}M16 16l4.5 4.5`,
  clock: `${circle(12, 12, 8.5)}M12 7.5V12l3 2`,
  person: `${circle(12, 8.5, 3.7)}M5 20a7 5.5 0 0 1 14 0`,
  people: `${circle(9, 8.5, 3.4)}M2.5 19.5a6.5 5 0 0 1 13 0M16 5.3a3.4 3.4 0 0 1 0 6.4M18 15q3.5 1.2 3.5 4.5`,
  sources: "M12 4l9 4.5-9 4.5-9-4.5ZM3 12.5l9 4.5 9-4.5M3 16.5l9 4.5 9-4.5",
  video: `${FRAME}M10.3 9.3v5.4l4.5-2.7Z`,
  photo: `${FRAME}M3.5 16.5 9 11l7.5 8M14 16l3-2.5 4 3${circle(16, 9, 0.6)}`,
  screen: `${FRAME}M7.5 10h9M7.5 14h5`,
  sound: "M4 10.5v3M8 7.5v9M12 4v16M16 8.5v7M20 10.5v3",
  speech: "M7 5h10a3 3 0 0 1 3 3v5a3 3 0 0 1-3 3h-5l-4.5 4v-4H7a3 3 0 0 1-3-3V8a3 3 0 0 1 3-3Z",
  eye: `M2.5 12Q6 5.5 12 5.5T21.5 12Q18 18.5 12 18.5T2.5 12Z${circle(12, 12, 2.8)}`,
  text: "M6 3.5h8l4.5 4.5v12.5H6ZM9.5 12.5h5.5M9.5 16h5.5",
  fact: "M9 17v-1.8a6 6 0 1 1 6 0V17ZM10 20.5h4",
  live: `${circle(12, 12, 1.6)}M8 8a6 6 0 0 0 0 8M16 8a6 6 0 0 1 0 8M5 5a10 10 0 0 0 0 14M19 5a10 10 0 0 1 0 14`,
  folder: "M3.5 6h6l2 2.5h9V19h-17Z",
  place: `M12 21q-6.5-6-6.5-11a6.5 6.5 0 0 1 13 0q0 5-6.5 11Z${circle(12, 10, 2.2)}`,
  calendar: "M4.5 6h15v14h-15ZM4.5 10.5h15M8.5 3.5v4M15.5 3.5v4",
  play: "M8 5.5v13L18.5 12Z",
  pause: "M8.5 6v12M15.5 6v12",
  again: "M4.5 4.5v5h5M5 9.5A7.7 7.7 0 1 1 4.7 14",
  undo: "M8.5 5 4 9.5 8.5 14M4 9.5h11a4.8 4.8 0 0 1 0 9.6h-4",
  merge: "M12 21v-7L6 8V3M12 14l6-6V3M9 18l3 3 3-3",
  split: "M12 21v-8L5 5M12 13l7-8M5 9.5V5h4.5M19 9.5V5h-4.5",
  sort: "M8 19V5M4.5 8.5 8 5l3.5 3.5M16 5v14M12.5 15.5 16 19l3.5-3.5",
  upload: "M12 15.5V4M7.5 8.5 12 4l4.5 4.5M4.5 15v5h15v-5",
  forget: "M4.5 7h15M9.5 7V4h5v3M6.5 7l.8 13h9.4l.8-13M10.3 11v5.5M13.7 11v5.5",
  add: "M12 5v14M5 12h14",
  close: "M6.5 6.5l11 11M17.5 6.5l-11 11",
  check: "M5 12.5l4.5 4.5L19 7.5",
  go: "M5 12h14M13 6l6 6-6 6",
  warning: "M12 4l9.5 16h-19ZM12 10v4.5M12 17.3v.1",
};

export const icon = (name) =>
  h("svg.icon", { viewBox: "0 0 24 24", "aria-hidden": true }, h("path", { d: PATHS[name] }));

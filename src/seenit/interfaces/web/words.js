// Times, counts and names as the page writes them. Dates follow the browser's language and time zone.

const format = (options) => {
  const formatter = new Intl.DateTimeFormat(undefined, options);
  return (at, until) => (until ? formatter.formatRange(new Date(at), new Date(until)) : formatter.format(new Date(at)));
};

export const date = format({ dateStyle: "medium" });
export const time = format({ timeStyle: "short" });
export const exactTime = format({ timeStyle: "medium" });
export const dateAndTime = format({ dateStyle: "medium", timeStyle: "short" });
export const fullDate = format({ dateStyle: "full" });

export const midnight = (at, daysLater = 0) => {
  const day = new Date(at);
  return new Date(day.getFullYear(), day.getMonth(), day.getDate() + daysLater);
};

export const nearDay = (at) => ["Today", "Yesterday"].find((_, ago) => +midnight(at) === +midnight(Date.now(), -ago));

/** As <input type="datetime-local"> and the address bar hold it. */
export const localTime = (at) => new Date(at - new Date(at).getTimezoneOffset() * 60_000).toISOString().slice(0, 16);

/** With its zone, since the server may be in another. Words such as "yesterday" are the server's to read. */
export const zoned = (text) => (/^\d{4}-.*T/.test(text) && new Date(text).toJSON()) || text;

export function period({ after, before }) {
  const times = [after, before].filter(Boolean);
  const wholeDays = times.every((text) => text.endsWith("T00:00"));
  const write = times.some((text) => isNaN(new Date(text))) ? null : wholeDays ? date : dateAndTime;
  if (times.length === 2) return write?.(after, new Date(before) - wholeDays) ?? times.join(" – ");
  return times.length ? `${after ? "Since" : "Before"} ${write?.(times[0]) ?? times[0]}` : "";
}

/** An offset as a player shows it: 1:05, or 1:02:03. */
export function clock(seconds) {
  const [hours, minutes] = [Math.floor(seconds / 3600), Math.floor(seconds / 60) % 60];
  const two = (number) => String(Math.floor(number)).padStart(2, "0");
  return `${hours ? `${hours}:${two(minutes)}` : minutes}:${two(seconds % 60)}`;
}

export function duration(seconds) {
  if (seconds < 90) return `${Math.round(seconds)} s`;
  return seconds < 5400 ? `${Math.round(seconds / 60)} min` : `${Math.round(seconds / 3600).toLocaleString()} h`;
}

export const counted = (number, one, many = `${one}s`) => `${number.toLocaleString()} ${number === 1 ? one : many}`;
export const dotted = (...parts) => parts.filter(Boolean).join(" · ");
export const listing = (parts) => new Intl.ListFormat("en-GB").format(parts);
export const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);

/** A path's last part. A label or a stream's address stays whole. */
export const fileName = (source) =>
  /^(\/|[a-z]:\\|\\\\)/i.test(source) ? (source.split(/[/\\]/).findLast(Boolean) ?? source) : source;

const plain = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
/** Whatever the case and the accents. */
export const contains = (text, part) => plain(text).includes(plain(part.trim()));

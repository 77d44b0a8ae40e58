// Calls to the server. Each carries the token, and each failure becomes a `Problem` in words.

const TOKEN = "seenit.token";
const STOPPED = "seenit does not answer. It may have been stopped.";

export class Problem extends Error {}

/** Tells of "refused" (the token is wrong), "reached" and "unreached" (the server), and "changed" (the memory). */
export const server = new EventTarget();
export const tell = (what) => server.dispatchEvent(new Event(what));

export const token = {
  get: () => localStorage.getItem(TOKEN),
  // A header can hold only ASCII.
  set: (value) => localStorage.setItem(TOKEN, value.replace(/[^ -~]/g, "?")),
  drop: () => localStorage.removeItem(TOKEN),
};

export const given = (values) =>
  Object.fromEntries(Object.entries(values).filter(([, value]) => value != null && value !== ""));

const address = (path, query = {}) => `/api/${path}?${new URLSearchParams(given(query))}`;

function failure(status, text) {
  if (!status) {
    tell("unreached");
    return new Problem(STOPPED);
  }
  if (status === 401) tell("refused");
  try {
    return new Problem(JSON.parse(text).detail);
  } catch {
    return new Problem(`The server could not do that (error ${status}).`);
  }
}

/** Any failure to send or to read that was not asked for means that the server has gone. */
const delivered = (promise) =>
  promise.catch((error) => {
    throw error.name === "AbortError" ? error : failure(0);
  });

async function request(url, { body, signal }) {
  const headers = { Authorization: `Bearer ${token.get()}` };
  if (body && !(body instanceof FormData)) {
    headers["Content-Type"] = "application/json";
    body = JSON.stringify(body);
  }
  const response = await delivered(fetch(url, { method: body ? "POST" : "GET", headers, body, signal }));
  tell("reached");
  if (!response.ok) throw failure(response.status, await delivered(response.text()));
  return response;
}

export const get = async (path, query, signal) => delivered((await request(address(path, query), { signal })).json());

export const post = async (path, body = {}, signal) =>
  delivered((await request(address(path), { body, signal })).json());

/** A picture or a recording, and its offset in its source. Null if there is none. */
export async function getMedia(path, signal) {
  const response = await request(address(path), { signal });
  if (response.status === 204) return null;
  return { blob: await delivered(response.blob()), start: Number(response.headers.get("X-Media-Start")) };
}

/** Server-sent events, as [name, data]. EventSource can send neither a token nor a body. */
export async function* stream(path, body, signal) {
  const response = await request(address(path), { body, signal });
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let [unread, name] = ["", ""];
  for (let chunk; !(chunk = await delivered(reader.read())).done;) {
    const lines = (unread + chunk.value).split(/\r?\n/);
    unread = lines.pop();
    for (const line of lines) {
      if (line.startsWith("event:")) name = line.slice("event:".length).trim();
      if (line.startsWith("data:")) yield [name, JSON.parse(line.slice("data:".length))];
    }
  }
}

/** `fetch` cannot tell how much of a file has gone. */
export function upload(file, query, onProgress) {
  const [sending, form] = [new XMLHttpRequest(), new FormData()];
  form.append("file", file);
  sending.open("POST", address("uploads", query));
  sending.setRequestHeader("Authorization", `Bearer ${token.get()}`);
  sending.upload.onprogress = (event) => onProgress(event.loaded / event.total);
  return new Promise((resolve, reject) => {
    sending.onload = () => (sending.status === 202 ? resolve() : reject(failure(sending.status, sending.responseText)));
    sending.onerror = () => reject(new Problem("It could not be sent: it is a folder or too big, or seenit stopped."));
    sending.send(form);
  });
}

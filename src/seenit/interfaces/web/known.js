// Who and what the memory holds. Hits carry only ids and paths, so both lists are kept for a while.

import { get, server } from "./api.js";

const KEPT_MS = 30_000;

function directory(path, key) {
  let [byKey, loading, loadedAt] = [new Map(), null, 0];
  server.addEventListener("changed", () => (loading = null));
  return {
    get: (wanted) => byKey.get(wanted),
    /** All of them, fetched again if `fresh`, if the copy is old, or if it lacks one of the `needed`. */
    async load({ fresh = false, needed = [] } = {}) {
      if (!fresh && loading && Date.now() - loadedAt < KEPT_MS) {
        const all = await loading;
        if (needed.every((each) => byKey.has(each))) return all;
      }
      loadedAt = Date.now();
      loading = get(path).then((all) => {
        byKey = new Map(all.map((each) => [each[key], each]));
        return all;
      });
      loading.catch(() => (loading = null));
      return loading;
    },
  };
}

export const people = directory("people", "id");
export const sources = directory("sources", "source");

/** Make sure that the people and sources of these hits are known, and hand the hits back. */
export async function introduced(hits) {
  await Promise.all([
    people.load({ needed: hits.flatMap((hit) => hit.people) }),
    sources.load({ needed: hits.map((hit) => hit.source) }),
  ]);
  return hits;
}

export const personOf = (id) => people.get(id) ?? { id, name: null, faces: 0 };
export const label = (person) => person.name ?? `Person ${person.id}`;
export const metIn = (person) => [...new Set([...person.seen_in, ...person.heard_in])];

/** As `Person.passing` in results.py. */
export const isPassing = (person) =>
  !person.name && person.seconds < (person.voices ? 3 : 10) && metIn(person).length < 2;

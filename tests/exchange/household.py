"""A memory with something in every table, and all that a user can read of one."""

import math
import sqlite3
from contextlib import closing

import numpy as np

from seenit import Memory
from seenit.media.encode import to_jpeg, to_opus
from seenit.observations import Fact, Reel
from seenit.results import Report
from seenit.store.embeddings import Space
from seenit.store.markers import Stretch
from tests import scripted
from tests.filming import film, photo, portrait, recording

NOTES = [
    {"text": "My key is in the drawer.", "speaker": "Ida", "at": "2026-03-04T08:00Z", "ref": {"turn": [1, "é"]}},
    {"text": "My key moved to the shed.", "speaker": "Ida", "at": "2026-03-05T08:00Z", "ref": 2},
    {"text": "I love cats.", "speaker": "Ida", "at": "2026-03-05T08:01Z"},
    {"text": "I love cats.", "speaker": "Ida", "at": "2026-03-05T09:01Z"},
    {"text": "I gave Tom the 钥匙\u2028today.", "speaker": "Ida", "at": "2026-03-05T09:02:00.1234567Z"},
    {"text": "I grow secret orchids.", "speaker": "Ida", "at": "2026-03-05T09:03Z"},
    {"text": "I collect stamps.", "speaker": "Ida", "at": "2026-03-05T09:04Z"},
]
MEETING = """1\n00:00:01,000 --> 00:00:02,000\nSpeaker 1: I bake bread.\n
2\n00:00:03,000 --> 00:00:04,000\nSpeaker 2: The password is swordfish.\n
3\n00:00:05,000 --> 00:00:06,000\nSpeaker 1: Thanks, Tom.\n"""


def furnish(memory, folder):
    shots = (
        (scripted.NORA_HELLO, "red"),
        (scripted.BEN_CLOCKS, "green captioned"),
        (scripted.NORA_BEES, "red, green silent"),
    )
    memory.watch(film(folder / "chat.mp4", *shots), at="2026-03-02T09:00Z")
    (folder / "radio.srt").write_text("1\n00:00:00,300 --> 00:00:03,000\nThe valley floods every spring.\n")
    memory.watch(recording(folder / "radio.wav", scripted.NARRATOR, seconds=4), at="2026-03-03T09:00Z")
    (folder / "meeting.srt").write_text(MEETING)
    (folder / "gone.jsonl").write_text('{"text": "I hid the diamonds."}\n')
    memory.watch(folder / "meeting.srt", folder / "gone.jsonl", at="2026-03-06T09:00Z")
    memory.remember(NOTES)
    memory.forget(source=folder / "gone.jsonl")
    memory.forget(id=[hit.id for hit in memory.timeline() if "swordfish" in hit.text or "secret" in hit.text])
    memory.forget(id=next(hit.id for hit in memory.search("stamps") if not hit.sense))
    memory.name("Nora", "Nora L")
    memory.name("Nora", "Nora Li")
    memory.add("Eve", photo(folder / "eve.jpg", "red"))
    memory.mark_voice(memory.timeline(source="radio.wav")[0].speaker, "own")
    memory.split("Ben", voice=True)
    _leave_work(memory._store, folder)


def _leave_work(store, folder):
    """What only a live source, a server or a large model would leave."""
    mp4, event = film(folder / "live.mp4", (scripted.BEN_MORNING, None), seconds=1).read_bytes(), 1
    with store.writing():
        camera = store.sources.add("camera", "stream", 1_772_900_000.25)
        clip = store.sources.put_clip(camera, 0, 0, 1)
        store.places.tell(clip, "Kitchen", 0, 1, 1_772_900_000.25)
        store.kept.add(clip, mp4, ["speech"], ["faces"], "en", [0, 0.9])
        store.kept.add_gap(camera, 1, 9, "the cable was out")
        store.markers.add(camera, [Stretch(20, math.inf)])
        store.backlog.set_footage(
            clip, [Reel(0.5, to_jpeg(portrait(None, 0))), Reel(None, to_opus(np.zeros(1600, "f")))]
        )
        store.sources.mark(1, "facts", done=False)
        store.backlog.propose(1, [Fact("<speaker> is here.", True, (event,), who=[[1, "voice", 0.3, 2.7, None]])])
        store.embeddings.put(event, {Space("multilingual_text", "another"): np.ones(4)})
        store.database.run("INSERT INTO redirects VALUES (?, 1)", gone := store.entities.add("voice", "another"))
        store.database.run("DELETE FROM entities WHERE id = ?", gone)
        store.jobs.end(store.jobs.add("/earlier.mp4", {}).id, [Report("/earlier.mp4", "watched")])
        store.jobs.advance(store.jobs.add(str(folder / "live.mp4"), {"redo": False}).id, "Watching", 0.5)


def as_read(memory: Memory):
    people, timeline = memory.people(), memory.timeline()
    return {
        "people": people,
        "timeline": timeline,
        "hits": [memory.search(query, 20) for query in ("key", "who keeps bees", "钥匙", "cats")],
        "then": [memory.search("key", before="2026-03-05T00:00Z"), memory.timeline(before="2026-03-02T09:00:04Z")],
        "answer": memory.ask("Where is Ida's key?"),
        "graph": memory.graph(),
        "sources": memory.sources(),
        "samples": [memory.sample(each.id) for person in people for each in memory.samples(person.id)],
        "frames": [memory.thumbnail(hit.id) for hit in timeline if hit.sense == "scene"],
        "unfinished": memory.unfinished(),
        "gaps": memory.gaps(),
    }


def tables(path):
    """Every row, by table. The rest is bookkeeping for readers, or inside the keyword index."""
    with closing(sqlite3.connect(path)) as database:
        database.row_factory = lambda cursor, row: {
            d[0]: v.replace(", ", ",") if d[0] == "spot" else v for d, v in zip(cursor.description, row, strict=True)
        }
        names = [row["name"] for row in database.execute("SELECT name FROM sqlite_schema WHERE type = 'table'")]
        kept = (n for n in names if n not in ("changes", "blocks", "sqlite_sequence") and "memory_terms_" not in n)
        return {name: sorted(database.execute(f"SELECT * FROM {name}"), key=repr) for name in kept}

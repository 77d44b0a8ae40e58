"""Who spoke when, with the number of speakers not given."""

import time
import unicodedata
import warnings
from collections import Counter, defaultdict
from contextlib import closing

from pyannote.core import Annotation, Segment
from pyannote.metrics.diarization import DiarizationErrorRate

from benchmarks import meeting
from benchmarks.common import MODELS, table
from seenit.media.encode import to_wav
from seenit.people.roster import Roster
from seenit.store import Store

PARTS = ("confusion", "missed detection", "false alarm")


def run(bench):
    """diarization error, with no collar and with overlaps counted"""
    voices = meeting.voices(bench.data)
    sets = {
        "meeting, 1 h": [_assembled(bench, "meeting", *meeting.assemble(voices, 3600, seed=0))],
        "drama, 12 min": [_assembled(bench, "drama", *meeting.assemble(voices, 720, seed=1, drama=True))],
        "AMI": list(_labelled(bench.data / "voices/ami-pyannote")),
        "phone": list(_labelled(bench.data / "voices/pyannote-sample")),
    }
    rows = []
    for models in MODELS:
        for name, recordings in sets.items():
            senses = "voices,speech" if name in ("AMI", "phone") and models == "stand-ins" else "voices"
            turns, sentences, people, started = [], [], 0, time.perf_counter()
            for path, _ in recordings:
                with bench.fresh(models) as memory:
                    memory.watch(path, senses=senses)
                    people += sum(bool(person.voices) for person in memory.people())
                    turns.append(_stored_turns(memory.path))
                    sentences.append([(hit.start, hit.end, hit.speaker) for hit in memory.timeline() if hit.speaker])
            truths = [truth for _, truth in recordings]
            counts = people, sum(len({speaker for *_, speaker in truth}) for truth in truths)
            rows.append((f"{name}, {models}", *counts, *_scores(truths, turns), round(time.perf_counter() - started)))
            if "speech" in senses:
                rows.append(("  by the timeline's sentences", *counts, *_scores(truths, sentences), ""))
    table(("", "people", "true", "confusion", "missed", "false alarm", "DER", "pair precision", "seconds"), *rows)


def _assembled(bench, name, sound, turns):
    (path := bench.scratch / f"{name}.wav").write_bytes(to_wav(sound))
    return path, turns


def _labelled(folder):
    turns = defaultdict(list)
    for rttm in sorted(folder.glob("*.rttm")):
        for fields in map(str.split, rttm.read_text(encoding="utf-8").splitlines()):
            turns[fields[1]].append((float(fields[3]), float(fields[3]) + float(fields[4]), fields[7]))
    for path in sorted([*folder.glob("*.flac"), *folder.glob("*.wav")]):
        yield path, turns[unicodedata.normalize("NFD", path.stem).encode("ascii", "ignore").decode()]


def _stored_turns(path):
    store = Store(path)
    with closing(store.database):
        roster = Roster(store)
        turns = [turn for clip in store.sightings.clips_with("voice") for turn in store.sightings.in_clip(clip)]
        return [(t.start, t.end, roster.person_of(t.entity_id)) for t in turns if t.kind == "voice" and t.entity_id]


def _scores(truths, found):
    metric = DiarizationErrorRate()
    with warnings.catch_warnings(action="ignore"):  # It says that it scores all the time that either side covers.
        for truth, turns in zip(truths, found, strict=True):
            metric(_annotation(truth), _annotation(turns))
    shares = [metric[part] / metric["total"] for part in PARTS]
    return *(f"{share:.1%}" for share in (*shares, sum(shares))), f"{_pair_precision(truths, found):.3f}"


def _pair_precision(truths, found):
    """Of the pairs of turns put with one person, the share that are mostly by one speaker."""
    right = put = 0
    for truth, turns in zip(truths, found, strict=True):
        reference = _annotation(truth)
        labels = [(person, reference.argmax(Segment(start, end))) for start, end, person in turns]
        right += sum(n * (n - 1) for n in Counter(labels).values())
        put += sum(n * (n - 1) for n in Counter(person for person, _ in labels).values())
    return right / put if put else 1


def _annotation(turns):
    annotation = Annotation()
    for number, (start, end, speaker) in enumerate(turns):
        annotation[Segment(start, end), number] = str(speaker)
    return annotation.support()

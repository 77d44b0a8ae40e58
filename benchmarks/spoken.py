"""The written conversations as audio, and whether a memory heard them rightly."""

import hashlib
import json
import re
from functools import cache
from pathlib import Path

import numpy as np

from seenit.arrays import SAMPLE_RATE
from seenit.meaning.grammar import FUNCTION_WORDS
from seenit.media.encode import to_wav
from seenit.models.piper import Piper
from seenit.progress import Progress
from seenit.words import terms

CONVERSATIONS = Path(__file__).with_name("conversations")
SPOKEN = Path(".cache/spoken").resolve()
PAUSE = np.zeros(SAMPLE_RATE // 2, np.float32)


def load(name):
    return json.loads((CONVERSATIONS / f"{name}.json").read_bytes())


def record(conversation):
    """(wav, when it was recorded, the start and end of each turn) for each recording. Each is spoken only once."""
    voices, recordings = conversation["voices"], conversation["recordings"]
    script = json.dumps([voices, [recording["turns"] for recording in recordings]])
    folder = SPOKEN / hashlib.sha256(script.encode()).hexdigest()[:12]
    folder.mkdir(parents=True, exist_ok=True)
    piper = cache(lambda speaker: Piper(voices[speaker], Progress()))
    recorded = []
    for number, recording in enumerate(recordings):
        wav, timing = folder / f"{number}.wav", folder / f"{number}.spans"
        if not timing.exists():  # Written last, so that an interrupted recording is spoken again.
            sounds = [piper(speaker).say(text) for speaker, text in recording["turns"]]
            wav.write_bytes(to_wav(np.concatenate([PAUSE, *(part for sound in sounds for part in (sound, PAUSE))])))
            ends = np.cumsum([len(PAUSE) + len(sound) for sound in sounds])
            spans = np.column_stack([ends - list(map(len, sounds)), ends]) / SAMPLE_RATE
            timing.write_text(json.dumps(spans.tolist()))
        recorded.append((wav, recording["at"], list(map(tuple, json.loads(timing.read_bytes())))))
    return recorded


def heard_wrongly(question, conversation, recordings, memory):
    """Whether a turn that holds the answer went to the wrong speaker, or lost a word that the question needs."""
    names = {person.id: person.name for person in memory.people()}
    said, heard = "", ""
    for turn in question["turns"]:
        recording, number = map(int, turn.split("."))
        speaker, text = conversation["recordings"][recording]["turns"][number]
        wav, _, spans = recordings[recording]
        events = [event for event in memory.timeline(source=wav) if overlaps(event, *spans[number])]
        if not events or any(names.get(event.speaker) != speaker for event in events):
            return True
        # With the name on both sides, a pattern for the speaker cannot be lost from the text alone.
        said += f"{speaker}: {text}\n"
        heard += f"{speaker}: {' '.join(event.text for event in events)}\n"
    patterns = [re.compile(pattern, re.IGNORECASE) for pattern in question["all"] or []]
    lost = (set(terms(question["question"])) & set(terms(said))) - set(terms(heard))
    return any(pattern.search(said) and not pattern.search(heard) for pattern in patterns) or bool(
        lost - FUNCTION_WORDS
    )


def overlaps(event, start, end):
    """Recognised times are loose, so an event that only brushes a turn belongs to its neighbour."""
    overlap = min(event.end, end) - max(event.start, start)
    return overlap > min(event.end - event.start, end - start) / 2

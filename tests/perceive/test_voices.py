import numpy as np
import pytest

from seenit.arrays import SAMPLE_RATE
from seenit.likeness import Scale
from seenit.models.protocols import Word
from seenit.perceive import speech, voices
from tests import scripted
from tests.filming import recording
from tests.scripted import BEN_CLOCKS, NORA_BEES


class OneSpeaker:
    """Never notices a change."""

    def speakers(self, sound):
        return np.ones((100, 1), np.float32)


class Overlapping:
    def speakers(self, sound):
        times = np.linspace(0, len(sound) / SAMPLE_RATE, 400)[:, None]
        return ((times >= [0, 2]) & (times <= [6, 4])).astype(np.float32)


def tones(*spoken):
    parts = [
        np.sin(2 * np.pi * (400 + 200 * line) * np.arange(seconds * SAMPLE_RATE) / SAMPLE_RATE)
        for line, seconds in spoken
    ]
    return np.concatenate([part * np.minimum(1, 20 * np.hanning(len(part)) ** 0.5) for part in parts]).astype(
        np.float32
    )


def test_a_change_of_voice_that_the_segmenter_misses_still_ends_a_turn():
    sound = tones((NORA_BEES, 14), (BEN_CLOCKS, 3), (NORA_BEES, 9))
    turns = voices.turns(OneSpeaker(), scripted.ToneVoices(), Scale(0.5, 0.2), sound, [(0, 26)], offset=100)
    assert [turn.start for turn in turns] == pytest.approx([100, 114, 117], abs=0.1)
    assert turns[0].extra == turns[2].extra != turns[1].extra


def test_speech_that_is_talked_over_is_a_poor_sample():
    turns = voices.turns(Overlapping(), scripted.ToneVoices(), Scale(0.5, 0.2), tones((NORA_BEES, 6)), [(0, 6)], 0)
    assert [(round(turn.start), round(turn.end), turn.clear) for turn in turns] == [(0, 6, True), (2, 4, False)]


@pytest.mark.parametrize(
    ("turns", "lines"),
    [
        ([(0, 2.2, 0), (2.2, 4, 1)], ["so are you ready,", "yes I surely am"]),
        ([(0, 3.7, 0), (3.7, 6, 1)], ["so are you ready, yes I surely am"]),
        ([(0, 4, 0), (1, 2, 1)], ["so are you ready, yes I surely am"]),
    ],
)
def test_a_sentence_is_cut_where_the_speaker_changes_and_not_for_a_stray_word(turns, lines):
    said = ["so", "are", "you", "ready,", "yes", "I", "surely", "am"]
    events = speech.as_events([Word(f" {word}", n / 2, n / 2 + 0.5) for n, word in enumerate(said)], turns)
    assert [event.text for event in events] == lines


def test_a_short_reply_goes_to_a_known_speaker_and_founds_no_new_one(memory, tmp_path):
    memory.watch(recording(tmp_path / "short.wav", NORA_BEES, BEN_CLOCKS, seconds=1))
    assert (memory.people(), [hit.speaker for hit in memory.timeline()]) == ([], [None, None])
    memory.watch(recording(tmp_path / "long.wav", BEN_CLOCKS))
    assert [hit.speaker for hit in memory.timeline(source="short.wav")] == [None, memory.people()[0].id]

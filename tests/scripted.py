"""Scripted models, for the files that `filming` makes.

A line of speech is a tone, whose pitch says which line it is. A face is a coloured square with a mouth.
"""

import re
import zlib
from collections import Counter

import cv2
import numpy as np

from seenit.arrays import SAMPLE_RATE
from seenit.meaning.grammar import content, sentences
from seenit.media.encode import to_picture
from seenit.models.protocols import Face, Line, Thing, Word
from seenit.words import terms
from tests.filming import COLOURS

LINES = [
    ("nora", "My name is Nora."),
    ("nora", "I keep bees on the roof."),
    ("ben", "I repair old clocks."),
    ("ben", "Good morning to you."),
    ("narrator", "The valley floods every spring."),
]
NORA_HELLO, NORA_BEES, BEN_CLOCKS, BEN_MORNING, NARRATOR = range(len(LINES))
SPEAKERS = ("nora", "ben", "narrator")
calls = Counter()

CONFIG = "".join(
    f'[models.{role}]\nmodel = "tests.scripted:{name}"\n'
    for role, name in {
        "activity": "Loudness",
        "speech": "Tones",
        "turns": "ToneTurns",
        "voices": "ToneVoices",
        "face_finder": "Squares",
        "faces": "Colours",
        "scenes": "ColourCaptions",
        "views": "MeanColour",
        "objects": "YellowCups",
        "screen": "WhiteText",
        "names": "KnownNames",
        "facts": "Sensible",
        "text": "BagOfWords",
        "reranker": "Overlap",
        "answers": "Sensible",
        "judge": "Sensible",
    }.items()
)


def _line(sound):
    pitch = np.abs(np.fft.rfft(sound)).argmax() * SAMPLE_RATE / len(sound)
    return LINES[round((pitch - 400) / 200)]


class Loudness:
    def spans(self, sound):
        loud = np.abs(sound[: len(sound) // 800 * 800]).reshape(-1, 800).max(axis=1) > 0.1
        edges = np.flatnonzero(np.diff(np.r_[False, loud, False])) * 800 / SAMPLE_RATE
        return list(zip(edges[::2].tolist(), edges[1::2].tolist(), strict=True))


class Tones:
    def transcribe(self, sound):
        calls["speech"] += 1
        heard = []
        for start, end in Loudness().spans(sound):
            words = _line(sound[int(start * SAMPLE_RATE) : int(end * SAMPLE_RATE)])[1].split()
            times = np.linspace(start, end, len(words) + 1)
            heard += [Word(f" {word}", times[i], times[i + 1], "en") for i, word in enumerate(words)]
        return heard


class ToneTurns:
    def speakers(self, sound):
        chances = np.zeros((len(sound) // 160, len(SPEAKERS)), np.float32)
        for start, end in Loudness().spans(sound):
            speaker = _line(sound[int(start * SAMPLE_RATE) : int(end * SAMPLE_RATE)])[0]
            chances[int(start * 100) : int(end * 100), SPEAKERS.index(speaker)] = 1
        return chances


class ToneVoices:
    threshold = 0.5

    def embed(self, sound):
        return np.array([_line(sound)[0] == name for name in SPEAKERS], np.float32)


class OneVoice:
    """Takes everyone for the same person."""

    threshold = 0.5

    def embed(self, sound):
        return np.ones(5, np.float32)


class Squares:
    def find(self, picture):
        coloured = np.ptp(picture, axis=2) > 90
        boxes = cv2.connectedComponentsWithStats(coloured.astype(np.uint8))[2][1:, :4].astype(np.float32)
        points = np.array([[0.3, 0.35], [0.7, 0.35], [0.5, 0.55], [0.35, 0.75], [0.65, 0.75]], np.float32)
        return [Face(box, box[:2] + points * box[2:], 0.95) for box in boxes if box[2:].min() > 20]


class Colours:
    threshold = 0.9

    def embed(self, crop):
        return crop[90:130, 90:130].mean(axis=(0, 1)).astype(np.float32)


class SameColours(Colours):
    """The same model under another name."""


class MeanColour:
    threshold = 0.995

    def embed(self, picture):
        return np.r_[np.median(picture, axis=(0, 1)), 40].astype(np.float32)


class YellowCups:
    """Pale yellow is a cup, and it stands on a table if it is in the left half."""

    def find(self, picture):
        yellow = (picture[..., :2].min(axis=2) > 200) & (picture[..., 2] < 175)
        boxes = cv2.connectedComponentsWithStats(yellow.astype(np.uint8))[2][1:, :4].astype(np.float32)
        table = Thing("dining table", np.array([0, 0, picture.shape[1] / 2, len(picture)], np.float32))
        return [*(Thing("cup", box) for box in boxes if box[2:].min() > 10), table]


class ColourCaptions:
    def describe(self, pictures):
        calls["scenes"] += len(pictures)
        return [f"A woman in a {list(COLOURS)[picture.mean(axis=(0, 1)).argmax()]} coat." for picture in pictures]


class Eyes:
    """Its captions say nothing of colour, but it can be asked."""

    def describe(self, pictures):
        return [f"A woman stands in room {round(picture.mean())}." for picture in pictures]

    def look(self, jpeg, question):
        calls["looks"] += 1
        if question.startswith("Is there"):
            return "Yes." if "coat" in question else "No."
        return f"{list(COLOURS)[to_picture(jpeg).mean(axis=(0, 1)).argmax()]}."


class TwoJars:
    def read(self, picture):
        return [Line("Flour", 0.3, 0.25), Line("Beans", 0.3, 0.75), Line("Lentils", 0.9, 0.25)]


class RoomCaptions:
    def describe(self, pictures):
        return [f"A woman in a {('kitchen', 'garage')[int(picture[0, 0, 0] > 42)]}." for picture in pictures]


class TwoTiles:
    def read(self, picture):
        return [Line("Tom Baker", 0.8, 0.2), Line("Ben Okri", 0.8, 0.7)]


class WhiteText:
    def read(self, picture):
        return [Line("BEN OKRI", 0.8)] if (picture.min(axis=2) > 180).any() else []


class KnownNames:
    def find(self, text):
        return [match.span() for match in re.finditer(r"Nora|Ben(?: Okri)?|Tom(?: Baker)?|Ida", text)]


class Sensible:
    """Judges by words alone. A key is in one place at a time, "moved" reports a change, and rain makes things wet."""

    broken = False

    def reads(self, text):
        return text.isascii()

    def complete(self, prompts):
        return [self._reply(prompt) for prompt in prompts]

    def prefers(self, prompts, first, second):
        if Sensible.broken:
            raise RuntimeError("out of order")
        calls["judged"] += len(prompts)
        return [float(self._holds(prompt, first)) for prompt in prompts]

    def _reply(self, prompt):
        if "Write a question" in prompt:
            return "What is said?"
        if "refer to?" in prompt:
            return " ".join(re.findall(r"[Tt]he \w+", prompt)[:1])
        if combined := re.search(r"Question: Where is (.*)\?\nAnswer: (.*)", prompt):
            return f"{combined[1]} is {combined[2].lower()}"
        _, text, question = prompt.split("\n\n")
        told = max(sentences(text), key=lambda sentence: len(content(sentence) & content(question)))
        told = sentences(text)[-1] if told.endswith("?") else told
        return terms(told)[-1] if content(text) & content(question) - content("Nora Ben Okri") else "unanswerable"

    def _holds(self, prompt, first):
        if pair := re.match(r'(.*) Later, (.*)\n.* no longer"', prompt) or re.match(r'(.*)\n.*"Also, (.*)"', prompt):
            one, other = pair.groups()
            opposed = content(one) == content(other) and ("not" in one) != ("not" in other)
            return opposed or ("key" in one and "key" in other and terms(one)[-1] != terms(other)[-1])
        if implied := re.match(r'(.*)\n.*conclude that "(.*)"', prompt):
            return content(implied[2]) <= content(implied[1])
        if caused := re.match(r'"(.*) because (.*)" Is', prompt):
            return "wet" in caused[1] and "rain" in caused[2]
        return {
            "real": "would" not in prompt,
            "change": "moved" in prompt,
            "person": "woman" in prompt or "owner" in prompt,
            "Yes": "never" not in prompt and " not " not in prompt,
            "yes": "tell us" not in prompt,
            "acceptable": not re.search(r"Alex coat|is the .* (?:say|in the \w+\.)", prompt),
            "It": False,
            "affirm": False,
        }.get(first, True)


class BagOfWords:
    width = 256

    def embed(self, texts, *, query=False):
        vectors = np.zeros((len(texts), self.width), np.float32)
        for row, text in zip(vectors, texts, strict=True):
            for term in terms(text):
                row[zlib.crc32(term.encode()) % self.width] += 1
        return vectors


class WiderBagOfWords(BagOfWords):
    width = 300


class Overlap:
    def score(self, query, passages):
        wanted = {term for term in terms(query) if len(term) > 3}
        return [-11.0 + 11 * len(wanted.intersection(terms(passage))) for passage in passages]

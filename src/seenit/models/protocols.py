"""What a model must do to serve a role. A class named as `module:Class` in the configuration implements one."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Protocol, runtime_checkable

from seenit.arrays import Floats, Picture, Sound

FACE_CROP = 224
"""The side of an aligned face crop. Its middle three quarters are the usual 112-pixel ArcFace crop, enlarged."""
VIEW_SIDE = 224


@dataclass(frozen=True)
class Word:
    text: str
    """With its leading space, in languages that have spaces."""
    start: float
    end: float
    language: str | None = None


@dataclass(frozen=True)
class Face:
    box: Floats
    """Left, top, width and height."""
    landmarks: Floats
    """Five (x, y) points: the eyes, the nose, the corners of the mouth; of each pair, the left in the picture first."""
    score: float


@dataclass(frozen=True)
class Line:
    text: str
    top: float
    """As a share of the picture's height."""
    centre: float | None = None
    """As a share of its width."""


@dataclass(frozen=True)
class Thing:
    label: str
    """A common noun, such as "cup"."""
    box: Floats
    """Left, top, width and height."""


@dataclass(frozen=True)
class Reply:
    text: str
    """Without the model's thinking."""
    calls: list[tuple[str, str]]
    """The name of each tool called, and its arguments as JSON."""
    unclosed: str = ""
    """Thinking whose end the model never marked. It may end in what was meant as the reply."""


@dataclass(frozen=True)
class Footage:
    """What there is to see and hear of one clip. A transcript has neither."""

    seconds: float = 0
    frames: Sequence[tuple[float, Picture]] = ()
    """Each after its offset into the clip, in order."""
    sound: Sound | None = None


class ActivityDetector(Protocol):
    def spans(self, sound: Sound) -> list[tuple[float, float]]:
        """When someone is speaking."""


class Transcriber(Protocol):
    def transcribe(self, sound: Sound) -> list[Word]:
        """If it takes a `language` too, that is the code of the one that the user has named."""


class Segmenter(Protocol):
    def speakers(self, sound: Sound) -> Floats:
        """For up to 10 s: the chance that each speaker (columns) is speaking, at even steps (rows)."""


class VoiceEmbedder(Protocol):
    threshold: float
    """The cosine from which two samples are taken for one person.

    A model may also have a `doubt`: how far under that two samples can still be one person. Other evidence then
    decides within that range. The same goes for faces and views. A method `trust(sound)`, up to 1, scales a
    sample's cosines down.
    """

    def embed(self, sound: Sound, /) -> Floats: ...


class FaceFinder(Protocol):
    def find(self, picture: Picture) -> list[Face]: ...


class FaceEmbedder(Protocol):
    threshold: float

    def embed(self, crop: Picture, /) -> Floats: ...


class ViewEmbedder(Protocol):
    threshold: float

    def embed(self, picture: Picture, /) -> Floats:
        """A whole view or one object, as a square of VIEW_SIDE pixels."""


class ThingFinder(Protocol):
    def find(self, picture: Picture) -> list[Thing]:
        """The surest first."""


class Captioner(Protocol):
    def describe(self, pictures: Sequence[Picture]) -> list[str]: ...


@runtime_checkable
class VideoReader(Protocol):
    """What a `scenes` model must also do for its visual tokens to be kept, compressed and asked about."""

    def encode(self, pictures: Sequence[Picture]) -> Floats:
        """For each picture, a square grid of tokens, row by row: an array of pictures by tokens by features."""

    def read(self, frames: Sequence[tuple[float, Floats]]) -> Callable[[str], str]:
        """Take in frames, each a grid of tokens after its time in seconds. The result gives short answers on them."""


class Viewer(Protocol):
    def look(self, jpeg: bytes, question: str) -> str | None:
        """None if the picture does not show the answer."""


class Memorizer(Protocol):
    def memorize(self, instructions: str, text: str, footage: Footage, schema: dict[str, Any]) -> dict[str, Any]:
        """A JSON object, which should follow the schema. It is called from several threads at once."""


class ScreenReader(Protocol):
    def read(self, picture: Picture) -> list[Line]: ...


class NameFinder(Protocol):
    def find(self, text: str) -> list[tuple[int, int]]:
        """Where each person's name starts and ends."""


class TextEmbedder(Protocol):
    def embed(self, texts: Sequence[str], *, query: bool = False) -> Floats: ...


class Reranker(Protocol):
    def score(self, query: str, passages: Sequence[str]) -> list[float]:
        """The log-odds that each passage answers the query."""


class LanguageModel(Protocol):
    def reads(self, text: str) -> bool:
        """Whether the text is in a script that the model knows."""

    def complete(self, prompts: Sequence[str]) -> list[str]: ...

    def prefers(self, prompts: Sequence[str], first: str, second: str) -> list[float]:
        """For each prompt, the probability that the reply is the first word rather than the second."""


class ChatModel(Protocol):
    def chat(self, messages: list[dict[str, Any]], tools: list[dict[str, Any]]) -> Reply: ...

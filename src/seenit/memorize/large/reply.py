"""What a model replies about a clip, and what of that can be used. One bad entry costs only itself."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain, count, product
from typing import Any, TypeVar

from pydantic import ValidationError

from seenit.errors import ModelError
from seenit.languages import detect
from seenit.meaning.grammar import content
from seenit.memorize.large.brief import Brief
from seenit.memorize.large.schema import MOST_ENTRIES, ConclusionEntry, Entry, EquivalenceEntry, EventEntry, NameEntry
from seenit.observations import Event, slot
from seenit.people.anchors import moment_of
from seenit.people.name_votes import is_placeholder
from seenit.prompting import one_line
from seenit.store.memories import StoredMemory
from seenit.store.sightings import StoredSighting
from seenit.words import folded, is_unspaced, simplified, terms, whole

MOST_CHARACTERS, LONGEST_NAME = 600, 60
# Models drop the brackets, or change the spelling. What is in angle brackets with a number is meant for an id.
_ID = re.compile(
    r"[<\[‹]?(?<![a-z])(face|voice|speaker|character|(?<=<)[^\W\d_]{1,12})"
    r"(?:\\?_|(?=[ -]?\d+>)[ -]?)(\d{1,18})[>\]›]?",
    re.I,
)
_LABEL = re.compile(r"[LE]\d{1,4}", re.I)

Kind = TypeVar("Kind", bound=Entry)
_LISTS = ("events", "conclusions", "equivalences", "names")


@dataclass(frozen=True)
class Conclusion:
    text: str
    language: str
    who: list[Any]
    evidence: list[str]
    """Labels of lines and events. The last is the one that states it."""
    negative: bool
    matter: str | None


class Reply:
    def __init__(self, brief: Brief, replied: dict[str, Any]) -> None:
        if not any(isinstance(replied.get(name), list) for name in _LISTS):
            raise ModelError(f"the model's reply has none of {', '.join(_LISTS)}")
        self._brief, self._replied = brief, replied
        self.dropped = 0
        self.events = dict(self._events()) if brief.reels else {}
        self.conclusions = list(self._conclusions())
        if self.dropped and not (self.events or self.conclusions):
            raise ModelError("nothing in the model's reply could be used: its ids or its evidence were wrong")
        self.equivalences = list(self._equivalences())
        self.names = list(self._names())

    def _events(self) -> Iterator[tuple[str, Event]]:
        clip, frames = self._brief.clip, [reel for reel in self._brief.reels if reel.offset is not None]
        labels = set(self._brief.lines)
        told = {tuple(terms(line.text)) for line in self._brief.lines.values()}
        for number, entry in enumerate(self._entries("events", EventEntry), 1):
            start, end = sorted(min(max(clip.start + time, clip.start), clip.end) for time in (entry.start, entry.end))
            if (words := tuple(terms(entry.text))) in told or not (slotted := self._slotted(entry.text, start, end)):
                continue
            text, who = slotted
            at, jpeg = min(frames, key=lambda reel: abs((reel.offset or 0) - (start + end) / 2), default=(None, None))
            extra = {"who": who} | ({} if at is None else {"frame_time": at})
            numbered = (f"E{each}" for each in count(number))
            label = next(each for each in chain(_LABEL.findall(entry.id.upper()), numbered) if each not in labels)
            labels.add(label)
            told.add(words)
            yield label, Event("scene", text, start, end, frame=jpeg, extra=extra, language=self._language(text))

    def _conclusions(self) -> Iterator[Conclusion]:
        citable: dict[str, Event | StoredMemory] = {**self.events, **self._brief.lines}
        texts = set()
        for entry in self._entries("conclusions", ConclusionEntry):
            given = dict.fromkeys(map(str.upper, _LABEL.findall(str(entry.evidence))))
            cited = (
                [label for label in given if label in citable] if entry.evidence else _likeliest(entry.text, citable)
            )
            cited.sort(key=lambda label: (citable[label].sense in ("speech", "note"), citable[label].start))
            self.dropped += not cited
            if cited and entry.text not in texts:
                texts.add(entry.text)
                stated = citable[cited[-1]]
                if slotted := self._slotted(entry.text, stated.start, stated.end):
                    text, who = slotted
                    matter = entry.matter if who and entry.matter in ("job", "home") else None
                    yield Conclusion(text, self._language(text), who, cited, entry.negative, matter)

    def _equivalences(self) -> Iterator[tuple[StoredSighting, StoredSighting]]:
        """A turn and a face: of theirs, the two that were longest together. A voice given two faces has none."""
        brief = self._brief
        pairs = {(_id(each.voice), _id(each.face)) for each in self._entries("equivalences", EquivalenceEntry)}
        claims = Counter(voice for voice, _ in pairs)
        for voice, face in sorted(pairs):
            if face in brief.faces and voice in brief.cast.keys() - brief.faces.keys() and claims[voice] == 1:
                yield max(product(brief.cast[voice], brief.cast[face]), key=lambda two: _shared(two[0], *_span(two[1])))
            else:
                self.dropped += 1

    def _names(self) -> Iterator[tuple[StoredMemory, StoredSighting, str]]:
        """A name counts only if a line holds it."""
        for entry in self._entries("names", NameEntry):
            name, sightings = one_line(entry.name), self._brief.cast.get(_id(entry.id))
            usable = 1 < len(name) <= LONGEST_NAME and not is_placeholder(name)
            lines = self._brief.lines.values() if usable else ()
            line = next((each for each in lines if re.search(whole([folded(name)]), folded(each.text))), None)
            if line and sightings:
                yield line, _nearest(sightings, line.start, line.end), name.title() if name.isupper() else name
            elif folded(name) != folded(self._brief.names.get(_id(entry.id), "")):
                self.dropped += 1

    def _entries(self, name: str, kind: type[Kind]) -> list[Kind]:
        given = self._replied.get(name)
        given, entries = given[:MOST_ENTRIES] if isinstance(given, list) else [], []
        for each in given:
            with suppress(ValidationError):
                entries.append(kind.model_validate(each))
        self.dropped += len(given) - len(entries)
        return entries

    def _slotted(self, text: str, start: float, end: float) -> tuple[str, list[Any]] | None:
        """The text with a slot for each id, and their moments. None if it has an id that the clip has not."""
        brief, text = self._brief, one_line(text.encode(errors="ignore").decode())
        text = self._with_ids_for_names(text) if len(text) <= MOST_CHARACTERS else ""
        labels = ids_in(text)
        if not any(map(str.isalpha, _ID.sub("", text))) or not brief.cast.keys() >= set(labels):
            self.dropped += 1
            return None
        text = with_slots(text, lambda label: slot(labels.index(label)))
        return text, [moment_of(_nearest(brief.cast[label], start, end)) for label in labels]

    def _with_ids_for_names(self, text: str) -> str:
        """Or a later correction of the name would not reach the text."""
        for label, name in self._brief.names.items():
            if not is_placeholder(name) and label not in text and list(self._brief.names.values()).count(name) == 1:
                # Not within a longer name, nor, where there are no spaces to tell by, within a word.
                alone = r"(?<![^\W和与跟给对])" if is_unspaced(name) else r"(?<![A-Z][a-z]{2} )"
                text = re.sub(rf"{alone}(?:{whole({name, simplified(name)})})(?! [A-Z])", label, text)
        return text

    def _language(self, text: str) -> str:
        return detect(re.sub("<.*?>", " ", text), self._brief.language)


def ids_in(text: str) -> list[str]:
    """Each once, spelled as `<face_3>` is."""
    return list(dict.fromkeys(_id(found[0]) for found in _ID.finditer(text)))


def with_slots(text: str, written: Callable[[str], str]) -> str:
    """With each id as `written` has it. Nothing else in the text can pass for a slot."""
    slots = [*(written(_id(found[0])) for found in _ID.finditer(text)), ""]
    return "".join(part.replace("<", "‹") + each for part, each in zip(_ID.split(text)[::3], slots, strict=True))


def _id(text: str) -> str:
    found = _ID.search(text)
    return f"<{found[1].lower()}_{int(found[2])}>" if found else ""


def _likeliest(text: str, citable: dict[str, Event | StoredMemory]) -> list[str]:
    """For a conclusion that cites nothing, what shares most words with it. The judge still has to agree."""
    shared = {label: len(content(text) & content(each.text)) for label, each in citable.items()}
    return [label for label in sorted(shared, key=shared.__getitem__)[-1:] if shared[label]]


def _span(sighting: StoredSighting) -> tuple[float, float]:
    return sighting.start, sighting.end


def _shared(sighting: StoredSighting, start: float, end: float) -> float:
    """Under zero, how far apart they are."""
    return min(sighting.end, end) - max(sighting.start, start)


def _nearest(sightings: list[StoredSighting], start: float, end: float) -> StoredSighting:
    return max(sightings, key=lambda sighting: _shared(sighting, start, end))

"""What people are to each other, from "she's my aunt" and "thanks, Dad" as well as from "my sister Nora"."""

import re
from collections.abc import Generator
from dataclasses import dataclass

from seenit.control.episodes import Episode
from seenit.control.loop import Conclusion
from seenit.control.question import Question
from seenit.control.reading import Reader, Solving
from seenit.control.tools import Call
from seenit.kinship import CALLED, RELATIONS, counterparts, plain
from seenit.recall import profiles
from seenit.results import Hit

_ASKS = re.compile(r"\b(?:relation(?:ship)?|related)\b|^(?:What|Who) is \w+ to \w+\?", re.I)
_OWNED = re.compile(r"(.+)['’]s (\w+)|the (\w+) of (.+)")
_POINTED_OUT = re.compile(
    rf"\b(?:(?:s?he|this|that|you)(?: is| are|['’](?:s|re))|meet) (?:\w+ly )?my ({RELATIONS})\b(?!['’])"
    rf"|(?:^|, )({'|'.join(CALLED)})[,.!?]",
    re.I,
)
_OWN_PLACE = re.compile(rf"\bI(?: am|['’]m) (?:\w+, )?(?:his|her|[A-Z]\w+['’]s) ({RELATIONS})\b(?!['’])")
# Keywords find these sentences better than their meaning does.
_QUERY = " ".join(["my", *CALLED, *dict.fromkeys(re.findall(r"[a-z]{3,}", RELATIONS))])


@dataclass(frozen=True)
class Tie:
    """The first is the second's relation."""

    one: int
    relation: str
    other: int
    evidence: list[Hit]


def answer(reader: Reader, question: Question) -> Solving:
    pair = reader.roster.named_in(question.text, unmet=True)
    if len(pair) != 2 or question.is_yes_or_no or not _ASKS.search(question.text):
        return None
    for tie in (yield from _ties(reader, pair)):
        if {tie.one, tie.other} == pair:
            label = reader.roster.label
            return Conclusion(f"{label(tie.one)} is {label(tie.other)}'s {tie.relation}", tie.evidence)
    return None


def related_as(reader: Reader, phrase: str) -> Generator[Call, list[Hit] | None, tuple[str, list[Hit]] | None]:
    """Whoever "Nora's nephew" is, also if it was only said that Nora is their aunt."""
    owned = _OWNED.fullmatch(phrase)
    people = reader.roster.named_in(owned[1] or owned[4], unmet=True) if owned else set()
    if not owned or len(people) != 1 or not re.fullmatch(RELATIONS, owned[2] or owned[3]):
        return None
    relation, ties = plain(owned[2] or owned[3]), (yield from _ties(reader, people))
    fitting = {tie.other: tie for tie in ties if tie.one in people and relation in counterparts(tie.relation)}
    fitting = {tie.one: tie for tie in ties if tie.other in people and plain(tie.relation) == relation} or fitting
    if len(fitting) != 1:
        return None
    ((person, tie),) = fitting.items()
    return reader.roster.label(person), tie.evidence


def _ties(reader: Reader, people: set[int]) -> Generator[Call, list[Hit] | None, list[Tie]]:
    ties = [Tie(*each) for person in people for each in profiles.stated(reader.tools.view, person)]
    for passage in reader.sound((yield from reader.search(_QUERY, "list_all"))):
        said, own, speaker = _POINTED_OUT.search(passage.said), _OWN_PLACE.search(passage.said), passage.event.speaker
        if not ((said or own) and speaker and passage.quoted is None):
            continue
        (episode, *_) = reader.tools.episodes.of([passage.event])
        if (other := _meant(episode, speaker)) and said:
            ties.append(Tie(other, said[1] or plain(said[2]), speaker, [passage.event]))
        elif other and own:
            ties.append(Tie(speaker, own[1], other, [passage.event]))
    return ties


def _meant(episode: Episode, speaker: int) -> int | None:
    """The one other person who is named or in view, or else who spoke just before, or after."""
    speakers = [{each.first.speaker} for each in (episode.previous, episode.next) if each and each.first.speaker]
    others = (people - {speaker} for people in [episode.people, *speakers])
    return next((people.pop() for people in others if len(people) == 1), None)

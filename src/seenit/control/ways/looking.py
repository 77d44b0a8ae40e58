"""Questions about how something looked. Words find the moment, and the vision model is then asked about its frame."""

import re
from collections.abc import Generator, Iterator

from seenit.control.episodes import Episode
from seenit.control.loop import Conclusion
from seenit.control.question import Question
from seenit.control.reading import LEAST_RELEVANCE, Reader, Solving
from seenit.control.tools import Call
from seenit.control.ways.quoting import ASKS_FOR_WORDS
from seenit.meaning.grammar import content
from seenit.recall.frames import Part, is_pictured
from seenit.results import Hit
from seenit.words import COLOURS, terms

# Of episodes this close to the best in the reranker's log-odds, the first or the last may be the one that is meant.
AS_RELEVANT = 2.0
FRAMES_TRIED = 2

ASKS_COLOUR = re.compile(
    r"\b(?:what|which)(?: (?:is|was|are|were) the)? colou?rs?\b(?! (?:do|does|did|should|would)\b)", re.I
)
_APPEARANCE = re.compile(
    r"\b(?:wears?|wearing|wore|dressed|logo|hair|beard|(?:has|have|had) on(?=\?)|look like|holding(?=\?| in)"
    r"|in the background|backdrop|behind (?:him|her|them|(?-i:[A-Z])\w+|the \w+)(?=\?)"
    r"|(?:around|on) (?:the|his|her|\w+['’]s) (?:neck|head|wrist)"
    r"|(?:in|on) the (?:picture|photo(?:graph)?|image|painting)|(?:picture|photo(?:graph)?|image) (?:of\?|show)"
    r"|how many \w+ (?:are|were) (?:on the stage|sitting|seated|standing|visible|in view)"
    rf"|(?:in|on) the (?:{'|'.join(sorted(COLOURS))}) \w+(?=\?))",
    re.I,
)
_NOT_SO_YET = re.compile(
    r"\b(?:should|would|will|must|going to|(?:like|want|plan|need)s? to|prefers?|favou?rite)\b", re.I
)
# This only says who is meant.
_DESCRIBES = re.compile(r"(?<!\bis)(?<!\bwas) (?:with (?:[\w-]+ ){0,3}?(?:hair|beard)\b|wearing(?= (?:an?|the) ))")
_THING = re.compile(r"(?:\bthe|['’]s) ((?:[a-z-]+ )?[a-z-]+?)(?= (?:of|in|on|at|with)\b|\?)")
# What follows one of these only says which thing, or when.
_LOCATING = re.compile(
    r",? (?:(?:just |right )?(?:after|before)|when|while|as|during|on the (?:day|morning|evening|night)"
    r"|(?:in|on) which|who(?:m|se)?|that|which|in the \w+ (?:about|where))\b(?<=\w) (?P<clause>(?:\S+ )+\S+?)\W*$",
    re.I,
)
_SINCE = re.compile(r"\b(?:just |right )?(after|before) (.+)", re.I)

Looking = Generator[Call, list[Hit] | None, str | None]


def answer(reader: Reader, question: Question, *, guess: bool) -> Solving:
    locating = _LOCATING.search(question.text)
    asked = f"{question.text[: locating.start()]}?" if locating else question.text
    if not _is_for_the_eye(question, asked):
        return None
    found = yield from reader.search(question.asked)
    clause = locating["clause"] if locating else question.timeless
    found = question.in_time(found)
    ranked = reader.episodes(clause, found)
    if not (episode := _meant(question, ranked)) or not (guess or ranked[episode] >= LEAST_RELEVANCE):
        return None
    if not is_pictured(reader.tools.view, episode.first.id):
        return None
    if step := _SINCE.search(question.text):
        episode = _another_view(episode, forward=step[1].lower() == "after")
    fullest = max(episode.shown, key=lambda hit: len(hit.people), default=None)
    if re.match("how many (?:people|persons)", asked, re.I) and fullest and fullest.people:
        return Conclusion(str(len(fullest.people)), [fullest])
    names = reader.names_in(asked)

    person = names[0] if len(names) == 1 else None
    for name in names:
        asked = re.sub(rf"\b{re.escape(name)}\b", "the person", asked)
    for event in list(_to_look_at(reader, episode, person))[:FRAMES_TRIED]:
        if not (guess or (yield from _shows(event, asked, person))):
            continue
        seen = yield from look(event, asked, person)
        # With nothing to say, the model repeats the question.
        if seen and (content(seen) - content(asked) or " or " in asked or question.is_yes_or_no):
            return Conclusion(seen, list({hit.id: hit for hit in [event, *episode.events]}.values()))
    return None


def _is_for_the_eye(question: Question, asked: str) -> bool:
    """A picture gives no names, reasons, words or wishes."""
    if question.word in ("who", "why", "when", "where") or ASKS_FOR_WORDS.fullmatch(question.text):
        return False
    if _NOT_SO_YET.search(asked):
        return False
    return bool(ASKS_COLOUR.search(asked) or _APPEARANCE.search(_DESCRIBES.sub("", asked)))


def _shows(event: Hit, asked: str, person: str | None) -> Generator[Call, list[Hit] | None, bool]:
    """Asked the colour of a hat, the model gives one, whether or not there is a hat."""
    things = [thing for thing in _THING.findall(asked) if content(thing) - content("colour color person")]
    if not (things and ASKS_COLOUR.search(asked)):
        return True
    seen = yield from look(event, f"Is there any {things[0]} in the picture?", person)
    return terms(seen or "")[:1] == ["yes"]


def look(event: Hit, question: str, person: str | None = None, part: Part | None = None) -> Looking:
    seen = yield Call("look", question, person, event.id, part)
    return seen[0].text.rstrip(".") if seen else None


def says_it_outright(question: Question, conclusion: Conclusion | None) -> bool:
    """What someone said of how a thing looks is surer than a small model's glance."""
    if not (conclusion and conclusion.answer and conclusion.evidence) or conclusion.evidence[0].sense == "scene":
        return False
    if conclusion.final:
        return True
    if ASKS_COLOUR.search(question.text):
        return is_of_the_kind(question, conclusion)
    told, asked = content(" ".join(hit.text for hit in conclusion.evidence)), content(question.timeless)
    return conclusion.evidence[0].sense != "screen" and 2 * len(asked & told) >= len(asked)


def is_of_the_kind(question: Question, conclusion: Conclusion) -> bool:
    """Asked for a colour that the text lacks, a reader gives whatever else is there."""
    return not ASKS_COLOUR.search(question.text) or not COLOURS.isdisjoint(terms(conclusion.answer or ""))


def _meant(question: Question, ranked: dict[Episode, float]) -> Episode | None:
    close = [each for each, odds in ranked.items() if odds >= max(ranked.values()) - AS_RELEVANT]
    if question.extreme is None or not close:
        return next(iter(close), None)
    return sorted(close, key=lambda each: each.order)[question.extreme]


def _another_view(episode: Episode, *, forward: bool) -> Episode:
    """The nearest on that side in which something else is shown."""
    shown = {hit.id for hit in episode.shown if hit.sense == "scene"}
    others = _outwards(episode, forward=forward)
    return next((each for each in others if {hit.id for hit in each.shown if hit.sense == "scene"} - shown), episode)


def _outwards(episode: Episode, *, forward: bool) -> Iterator[Episode]:
    other: Episode | None = episode
    while other and (other := other.next if forward else other.previous):
        yield other


def _to_look_at(reader: Reader, episode: Episode, person: str | None) -> Iterator[Hit]:
    """The episode itself, and then for a person the scenes of them that are nearest to it."""
    longest = max(episode.said or episode.shown, key=lambda hit: hit.end - hit.start)
    if not person:
        yield from [longest, *(hit for hit in episode.shown if hit.sense == "scene" and hit is not longest)]
        return
    people = reader.roster.resolve(person)
    if people & episode.people:
        yield longest
    around = [episode, *_outwards(episode, forward=False), *_outwards(episode, forward=True)]
    scenes = {hit.id: hit for each in around for hit in each.shown if hit.sense == "scene" and people & {*hit.people}}
    yield from sorted(scenes.values(), key=lambda hit: abs(hit.start - longest.start))

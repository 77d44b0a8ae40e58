"""Reading whole episodes at once, for an answer that no one sentence holds."""

from collections.abc import Sequence

from seenit.control.episodes import Episode, in_order
from seenit.control.loop import Conclusion
from seenit.control.question import Question
from seenit.control.reading import LEAST_RELEVANCE, Reader, Solving
from seenit.control.ways import listing
from seenit.meaning.grammar import content

EPISODES_READ, LEAST_SUPPORT = 2, 0.5


def guess(reader: Reader, question: Question) -> Solving:
    found = yield from reader.search(question.asked)
    best = list(reader.episodes(question.timeless, question.in_time(found) or found))[:EPISODES_READ]
    return _read(reader, question, in_order(near for each in best for near in each.near), guess=True)


def one_or_more(reader: Reader, question: Question) -> Solving:
    """Where a sentence points at something, the answer may be what was shown."""
    told = yield from listing.one_or_more(reader, question)
    if told:
        episodes = reader.tools.episodes.of([hit for hit in told.evidence if hit.sense == "speech"][:1])
    else:
        ranked = reader.episodes(question.timeless, question.in_time((yield from reader.search(question.asked))))
        episodes = [each for each in list(ranked)[:EPISODES_READ] if ranked[each] >= LEAST_RELEVANCE and each.said]
    for episode in episodes:
        # What was shown in silence just before is still what is meant.
        both = [*(each for each in [episode.previous] if each and not each.said), episode]
        shown = content(" ".join(hit.text for each in both for hit in each.sights(question.text)))
        read = _read(reader, question, both, guess=False) if shown else None
        new = read and content(read.answer or "") & shown - content(f"{question.text} {told.answer if told else ''}")
        if new and reader.answering(question.timeless, [_text(question, both)])[0] >= LEAST_SUPPORT:
            return read
    return told


def _text(question: Question, episodes: Sequence[Episode]) -> str:
    return " ".join(each.text(question.timeless) for each in episodes)


def _read(reader: Reader, question: Question, episodes: Sequence[Episode], *, guess: bool) -> Conclusion | None:
    text = question.timeless
    if not (answer := episodes and reader.read(question.asked, [_text(question, episodes)], guess=guess)[0]):
        return None
    events = [hit for each in episodes for hit in [*each.said, *each.sights(text)]]
    wanted, asked = content(answer), content(text)
    source = max(events, key=lambda hit: (len(wanted & content(hit.text)), len(asked & content(hit.text))))
    (episode, *_) = (each for each in episodes if source in each.events)
    return Conclusion(answer, list({hit.id: hit for hit in [source, *episode.said]}.values()))

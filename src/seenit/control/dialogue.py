"""The policy in the paper's text protocol, laid out as the authors' M3-Agent-Control was trained.

The question is in the system message. Each of the user's messages holds what the last search found, as JSON by clip,
and then the format to reply in. The first holds nothing, and the last demands an answer.
"""

import json
import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import Any

from seenit.control.actions import Action, action_in, inert, people_in, with_names
from seenit.control.concluding import by_fit, fallback, has_words, stated
from seenit.control.loop import Conclusion, Deliberation
from seenit.control.reading import LEAST_RELEVANCE
from seenit.control.tools import Call, Tools
from seenit.models.protocols import ChatModel
from seenit.prompting import prompt
from seenit.results import Hit
from seenit.wording import day_and_time

_ASKS_WHO = re.compile(r"character[ _]?id|name of <?character", re.IGNORECASE)
_CITATION = re.compile(r",? ?[\[(（【]\s*CLIP_\d+(?:\W{1,3}(?:and )?CLIP_\d+)*\s*[\])）】]", re.IGNORECASE)
_CLIP = re.compile(r"CLIP_(\d{1,18})", re.IGNORECASE)
_NAMELESS = re.compile(r"\bPerson (\d+)\b")


class DialoguePolicy:
    def __init__(self, model: Callable[[], ChatModel], tools: Tools, rounds: int) -> None:
        self._model, self._tools, self._rounds = model, tools, rounds

    def deliberate(self, question: str, *, guess: bool) -> Deliberation:
        system = prompt(__file__, "text", question=_with_ids(question))
        messages: list[dict[str, Any]] = [{"role": "system", "content": system}]
        found: dict[int, Hit] = {}
        made: list[Call] = []
        knowledge: dict[str, list[str]] = {}
        for number in range(self._rounds + 1):
            last = number == self._rounds
            messages.append({"role": "user", "content": _turn(knowledge, searched=number > 0, last=last, guess=guess)})
            reply = self._model().chat(messages, [])
            action = action_in(reply) or Action(False, reply.text)
            # An answer from before any search has no evidence, and an empty reply is no answer.
            if not action.content or not (action.searches or made):
                action = Action(True, question)
            if not action.searches:
                return self._conclusion(question, action.content, list(found.values()), guess)
            if last:
                break
            messages.append({"role": "assistant", "content": f"Action: [Search]\nContent: {action.content}"})
            asks_who = _ASKS_WHO.search(action.content)
            call = Call(
                "search_node" if asks_who else "search_clip", with_names(action.content, self._tools.view.roster)
            )
            hits = [] if call in made else (yield call) or []
            made.append(call)
            new = [hit for hit in hits if hit.id not in found]
            found |= {hit.id: hit for hit in new}
            knowledge = self._knowledge(new, self._identities(action.content) if asks_who else [])
        return Conclusion(None)

    def _identities(self, query: str) -> list[str]:
        """In the paper these are memories to be found. Here the roster knows them."""
        roster = self._tools.view.roster
        people = dict.fromkeys([*people_in(query, roster), *sorted(roster.named_in(query, unmet=True))])
        return [f"<character_{person}>'s name is {inert(roster.name(person) or 'not known')}." for person in people]

    def _knowledge(self, hits: Sequence[Hit], identities: list[str]) -> dict[str, list[str]]:
        lines: dict[int, list[str]] = {}
        for clip, held in sorted(self._by_clip(hits).items(), key=lambda item: (item[1][0].at, item[0])):
            lines[clip] = [f"This clip is from {day_and_time(held[0].at)}.", *map(self._line, held)]
        if identities:
            lines.setdefault(next(iter(lines), 0), []).extend(identities)
        return {f"CLIP_{clip}": texts for clip, texts in lines.items()}

    def _line(self, hit: Hit) -> str:
        text = _with_ids(inert(self._tools.view.passage(hit)))
        return text if hit.current else f"No longer true: {text}"

    def _by_clip(self, hits: Sequence[Hit]) -> dict[int, list[Hit]]:
        clips = {memory.id: memory.clip_id for memory in self._tools.view.store.memories.get(hit.id for hit in hits)}
        grouped = defaultdict(list)
        for hit in sorted(hits, key=lambda hit: (hit.at, hit.id)):
            grouped[clips.get(hit.id, 0)].append(hit)
        return dict(grouped)

    def _conclusion(self, question: str, text: str, found: list[Hit], guess: bool) -> Conclusion:
        tools = self._tools
        if (answer := stated(_CITATION.sub("", text), tools)) is None:
            return Conclusion(None)
        clips = self._by_clip(found)
        if cited := [clips[clip] for clip in dict.fromkeys(map(int, _CLIP.findall(text))) if clip in clips]:
            return Conclusion(answer, [by_fit(question, answer, hits, tools)[0][0] for hits in cited])
        # The authors' model was rewarded for guessing and never cites, so the evidence decides whether it knows.
        for hit, odds in by_fit(question, answer, found, tools):
            if guess or odds >= LEAST_RELEVANCE or has_words(hit.text, answer):
                return Conclusion(answer, [hit])
        return Conclusion(answer if guess else None)


def _with_ids(text: str) -> str:
    return _NAMELESS.sub(r"<character_\1>", text)


def _turn(knowledge: dict[str, list[str]], *, searched: bool, last: bool, guess: bool) -> str:
    lines = [
        f"Searched knowledge: {json.dumps(knowledge, ensure_ascii=False)}",
        *([prompt(__file__, "text_empty")] if searched and not knowledge else []),
        "",
        prompt(__file__, "text_format", fallback=fallback(guess)),
        *([prompt(__file__, "text_last")] if last else []),
    ]
    return "\n".join(lines)

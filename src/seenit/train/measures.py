"""The paper's measures of a memory writer: how much of what it writes is so, how much it covers, and who is who.

As in AutoDQ, a statement counts if the other text entails it. Replies are lists of single statements already, so no
model is needed to extract them.
"""

import json
from collections.abc import Sequence
from contextlib import suppress
from statistics import fmean
from typing import Any

from jsonschema import Draft202012Validator

from seenit.meaning.grammar import sentences
from seenit.meaning.judge import Judge, within_reach
from seenit.memorize.large.reply import ids_in
from seenit.models.protocols import Reply
from seenit.models.replies import Unusable, object_in
from seenit.train.demonstration import Demonstration, readable
from seenit.train.results import Measures

Pair = tuple[str, ...]


def measured(replies: Sequence[str], clips: Sequence[Demonstration], judge: Judge) -> Measures:
    formed, so, covered = [], [], []
    claimed: set[tuple[int, Pair]] = set()
    true: set[tuple[int, Pair]] = set()
    for number, (text, clip) in enumerate(zip(replies, clips, strict=True)):
        given = None
        with suppress(Unusable):
            given = object_in(Reply(text, []), clip.form)
        formed.append(given is not None and _is_well_formed(given, clip))
        # Plain prose is of no use to `watch`, but what it says still counts.
        written = _readable(sentences(text) if given is None else _statements(given), clip)
        wanted = _readable(_statements(clip.reply), clip)
        so += _entailed(written, wanted, judge)
        covered += _entailed(wanted, written, judge)
        claimed |= {(number, pair) for pair in _equivalences(given or {})}
        true |= {(number, pair) for pair in _equivalences(clip.reply)}
    f1 = round(2 * len(claimed & true) / (len(claimed) + len(true)), 4) if claimed or true else None
    return Measures(_share(formed), _share(so), _share(covered), f1)


def _share(verdicts: list[bool]) -> float:
    return round(fmean(verdicts or [0]), 4)


def _is_well_formed(given: dict[str, Any], clip: Demonstration) -> bool:
    """It follows the schema, and has no id that the clip lacks."""
    record = json.loads(clip.record)
    known = {*record["faces"], *record["voices"]}
    return Draft202012Validator(clip.form).is_valid(given) and known >= set(ids_in(" ".join(_statements(given))))


def _entries(given: dict[str, Any], name: str) -> list[Any]:
    return entries if isinstance(entries := given.get(name), list) else []


def _statements(given: dict[str, Any]) -> list[str]:
    entries = [*_entries(given, "events"), *_entries(given, "conclusions")]
    texts = (entry.get("text") if isinstance(entry, dict) else entry for entry in entries)
    return [text for text in texts if isinstance(text, str) and text.strip()]


def _equivalences(given: dict[str, Any]) -> set[Pair]:
    pairs = (each for each in _entries(given, "equivalences") if isinstance(each, dict))
    return {tuple(ids_in(f"{pair.get('face')} {pair.get('voice')}")) for pair in pairs}


def _readable(statements: list[str], clip: Demonstration) -> list[str]:
    return list(dict.fromkeys(readable(each, clip.reply) for each in statements))


def _entailed(claims: list[str], by: list[str], judge: Judge) -> list[bool]:
    open_claims = [claim for claim in claims if claim not in by] if by else []
    verdicts = dict(
        zip(open_claims, judge.implies([(within_reach(" ".join(by)), c) for c in open_claims]), strict=True)
    )
    return [claim in by or verdicts.get(claim, False) for claim in claims]

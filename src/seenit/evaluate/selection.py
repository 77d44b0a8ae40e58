"""The systems and the questions that a run is asked for."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from difflib import get_close_matches

from seenit.errors import UsageError
from seenit.evaluate.benchmark import Benchmark
from seenit.evaluate.systems import SYSTEMS
from seenit.wording import listing

Names = str | Iterable[str]


def systems_named(given: Names) -> list[str]:
    names = [name.strip().lower() for each in _listed(given) for name in each.split(",") if name.strip()]
    if not names:
        raise UsageError("no system is named; `seenit eval --list` shows them")
    wanted = [system for name in names for system in (SYSTEMS if name == "all" else [name])]
    return _among(wanted, [*SYSTEMS], "system")


def narrowed(benchmark: Benchmark, types: Names, only: Names, limit: int | None) -> Benchmark:
    """The first `limit` questions that have one of the `types` and are about one of `only`."""
    if limit is not None and limit < 1:
        raise UsageError(f"the limit must be at least 1, not {limit}")
    subjects, missing = benchmark.subjects, benchmark.missing
    if ids := _among(_listed(only), [each.id for each in subjects] + [each.subject for each in missing], "subject"):
        subjects = tuple(each for each in subjects if each.id in ids)
        missing = tuple(each for each in missing if each.subject in ids)
    known = sorted({kind for subject in subjects for question in subject.questions for kind in question.types})
    kinds = set(_among(_listed(types), known, "type")) if subjects else set()
    kept = []
    for subject in subjects:
        questions = [each for each in subject.questions if not kinds or kinds.intersection(each.types)][:limit]
        if questions:
            kept.append(replace(subject, questions=tuple(questions)))
            limit = None if limit is None else limit - len(questions)
    return Benchmark(benchmark.name, tuple(kept), missing)


def _listed(names: Names) -> list[str]:
    return [names] if isinstance(names, str) else list(names)


def _among(wanted: Sequence[str], known: Sequence[str], noun: str) -> list[str]:
    spellings = {name.casefold(): name for name in known}
    for name in wanted:
        if name.casefold() not in spellings:
            close = get_close_matches(name.casefold(), spellings, 1)
            hint = f"did you mean {spellings[close[0]]!r}?" if close else f"there are: {listing(known) or 'none'}"
            raise UsageError(f"unknown {noun} {name!r}; {hint}")
    return list(dict.fromkeys(name if name in known else spellings[name.casefold()] for name in wanted))

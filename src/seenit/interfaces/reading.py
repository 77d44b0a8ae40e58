"""The commands that look things up: `ask`, `search`, `timeline` and `summary`."""

from pathlib import Path
from typing import Annotated

import typer

from seenit.interfaces import show, show_people
from seenit.interfaces.options import (
    After,
    Before,
    ConfigFile,
    Json,
    Language,
    MemoryFile,
    Preset,
    Where,
    Who,
    for_reading,
    open_memory,
    progress,
)
from seenit.languages import ENGLISH, detect, parse_language


def ask(
    question: Annotated[str, typer.Argument(metavar="QUESTION")],
    guess: Annotated[bool, typer.Option("--guess", help="Answer even when the evidence is thin.")] = False,
    asker: Annotated[str | None, typer.Option("--asker", metavar="P", help='Who "I" is, by name or id.')] = None,
    language: Language = None,
    preset: Preset = None,
    person: Who = None,
    source: Where = None,
    after: After = None,
    before: Before = None,
    memory: MemoryFile = None,
    config: ConfigFile = None,
    as_json: Json = False,
) -> None:
    """Answer a question, with the moment that proves it."""
    with open_memory(memory, config, preset) as opened:
        with progress.waiting("Thinking"):
            answer = opened.ask(
                question,
                guess=guess,
                asker=asker,
                language=language,
                person=person,
                source=source,
                after=after,
                before=before,
            )
        if as_json:
            show.as_json(answer)
        else:
            asked_in = ENGLISH if answer.answer else parse_language(language) or detect(question)
            show.answer(answer, opened.people(before=before), asked_in)


def search(
    query: Annotated[str | None, typer.Argument(metavar="[QUERY]")] = None,
    image: Annotated[Path | None, typer.Option(metavar="FILE", help="Who or what is in this photo?")] = None,
    audio: Annotated[Path | None, typer.Option(metavar="FILE", help="Who speaks in this recording?")] = None,
    k: Annotated[int | None, typer.Option("-k", metavar="N", help="How many. Default: 10 hits, or 2 clips.")] = None,
    deep: Annotated[bool, typer.Option("--deep", help="Rerank: slower, and more often right.")] = False,
    clips: Annotated[bool, typer.Option("--clips", help="Show all that the best clips hold.")] = False,
    language: Language = None,
    person: Who = None,
    source: Where = None,
    after: After = None,
    before: Before = None,
    memory: MemoryFile = None,
    config: ConfigFile = None,
    as_json: Json = False,
) -> None:
    """Find events and facts by meaning and keyword, or by a face, a voice or a view."""
    with open_memory(memory, config) as opened:
        hits = opened.search(
            query,
            k,
            image=image,
            audio=audio,
            deep=deep,
            clips=clips,
            language=language,
            person=person,
            source=source,
            after=after,
            before=before,
        )
        known = opened.identify(image=image, audio=audio) if (image or audio) and not as_json else []
        if known:
            show_people.recognized(known)
        if for_reading(hits, as_json, "No match." if (image or audio) and not known else "Nothing found."):
            (show.timeline if clips else show.hits)(hits, opened.people(before=before))


def timeline(
    person: Who = None,
    source: Where = None,
    after: After = None,
    before: Before = None,
    memory: MemoryFile = None,
    config: ConfigFile = None,
    as_json: Json = False,
) -> None:
    """Show what was said, seen and shown, oldest first."""
    with open_memory(memory, config) as opened:
        events = opened.timeline(person=person, source=source, after=after, before=before)
        if for_reading(events, as_json, "No events match."):
            show.timeline(events, opened.people(before=before))


def summary(
    person: Who = None,
    source: Where = None,
    after: After = None,
    before: Before = None,
    memory: MemoryFile = None,
    config: ConfigFile = None,
    as_json: Json = False,
) -> None:
    """Sum up a recording or a period, in chapters."""
    with open_memory(memory, config) as opened:
        result = opened.summary(person=person, source=source, after=after, before=before)
        if as_json:
            show.as_json(result)
        elif result.chapters:
            show.summary(result, opened.people(before=before))
        else:
            progress.note("No events match.")

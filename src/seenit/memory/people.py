"""Listing people, and correcting who is who."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Literal

from seenit.memory.core import Core
from seenit.paths import StrPath, absolute
from seenit.people import corrections, own_voice
from seenit.people.proposals import likely_merges
from seenit.recall import profiles
from seenit.recall.view import Filters, View
from seenit.results import Correction, LikelyMerge, Person, Profile
from seenit.store.corrections import StoredCorrection
from seenit.times import When


class People(Core):
    def people(self, *, before: When | None = None) -> list[Person]:
        """Everyone met, the most present first."""
        return self._view(Filters(before=before)).roster.people()

    def profile(self, person: str | int) -> Profile:
        """What is known of someone: facts, relations, and when they were last there."""
        view = self._view(Filters())
        with self._store.reading():
            return profiles.profile(view, view.roster.resolve_one(person))

    def likely_merges(self) -> list[LikelyMerge]:
        """Pairs who are probably one person."""
        with self._store.reading():
            return likely_merges(self._store, self._today())

    def name(self, person: str | int, name: str) -> Correction:
        with self._store.writing():
            corrections.name(self._store, self._today(), person, name)
            return self._corrected()

    def merge(self, person: str | int, other: str | int) -> Correction:
        with self._correcting():
            corrections.merge(self._store, self._today(), person, other)
            return self._corrected()

    def split(self, person: str | int, *, source: StrPath | None = None, voice: bool = False) -> Correction:
        """Make two people of one: at the weakest joint, or by setting apart a `source`, or the `voice`."""
        with self._store.writing():
            sources = View(self._store, self._today(), Filters(source=source)).scope.sources
            corrections.split(self._store, self._today(), person, str(source), sources, voice)
            return self._corrected()

    def add(self, name: str, file: StrPath) -> Correction:
        """Enrol someone from a photo or a recording."""
        from seenit.memorize.enrol import enrol

        enrol(self._store, self._models, self._today, name, absolute(file))
        with self._store.reading():
            return self._corrected()

    def mark_voice(self, person: str | int, mark: Literal["own", "ignored"] | None) -> Correction:
        """Take this voice for the agent's own, or keep nothing more that it says. None makes it ordinary again."""
        with self._correcting():
            corrections.mark_voice(self._store, self._today(), person, mark)
            return self._corrected()

    def undo(self) -> Correction:
        """Take back the latest `name`, `merge`, `split`, `add` or `mark_voice` that still stands."""
        with self._correcting():
            undone = corrections.undo(self._store, self._today())
            return self._corrected(undone)

    @contextmanager
    def _correcting(self) -> Iterator[None]:
        """For a correction that may change which voices are the agent's own."""
        with self._store.writing():
            before = self._today().marked("own")
            yield
            own_voice.follow(self._store, before, self._today())

    def _corrected(self, undone: StoredCorrection | None = None) -> Correction:
        roster = self._today()
        correction = undone or roster.corrections[0]
        people = roster.people_of(part.entity for part in correction.parts)
        summary = f"Undone: {correction.summary}" if undone else correction.summary
        return Correction("undo" if undone else correction.action, summary, list(map(roster.person, people)))

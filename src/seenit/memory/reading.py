"""Searching the memory, and listing what it holds."""

from __future__ import annotations

from typing import TYPE_CHECKING

from seenit.errors import UsageError
from seenit.languages import ENGLISH
from seenit.memory.core import Core
from seenit.nodes import FoundClip, FoundNode, Graph
from seenit.paths import StrPath
from seenit.recall import profiles
from seenit.recall.view import MAX_HITS, Filters, View
from seenit.results import Hit, Source, Summary
from seenit.times import When

if TYPE_CHECKING:
    from seenit.recall.recognition import Shown


class Reading(Core):
    def search(
        self,
        query: str | None = None,
        k: int | None = None,
        *,
        image: Shown = None,
        audio: Shown = None,
        deep: bool = False,
        clips: bool = False,
        language: str | None = None,
        person: str | int | None = None,
        source: StrPath | None = None,
        after: When | None = None,
        before: When | None = None,
    ) -> list[Hit]:
        """The 10 best events and facts, or with `clips` all that the 2 best clips hold. `deep` reranks.

        With an `image` or `audio`, only those of whoever or whatever it shows, and none for a stranger.
        """
        k = _checked((2 if clips else 10) if k is None else k)
        view = self._view(Filters(person, source, after, before, language))
        if image is not None or audio is not None:
            recognized = self._recognizer.recognize(image, audio).entities
            view.narrow(recognized)
            if query is None:
                with self._store.reading():
                    return profiles.known_of(view, recognized, k)
        elif query is None:
            raise UsageError("give a query, an image or audio to search by")
        search = self._searcher.search_clip if clips else self._searcher.search_node
        return search(view, query, k, deep=deep)

    def warm(self) -> None:
        """Load the text model and the index ahead of the first search. It downloads nothing and calls no server."""
        models, setting = self._models, self._models.config.models.get("text")
        if models.ready("text") and not (setting and setting.url):
            models["text"].embed(["ready"], query=True)
            # A memory that holds other languages needs the multilingual model for every search.
            if models.ready("multilingual_text") or set(self._searcher.languages(self._view(Filters()))) <= {ENGLISH}:
                self.search("who was here yesterday", language=ENGLISH)

    def search_node(
        self,
        query: str | None = None,
        k: int = 10,
        *,
        image: Shown = None,
        audio: Shown = None,
        deep: bool = False,
        language: str | None = None,
        person: str | int | None = None,
        source: StrPath | None = None,
        after: When | None = None,
        before: When | None = None,
    ) -> list[FoundNode]:
        """What `search` finds, as nodes, with the faces and voices of its people or those nearest to a sample."""
        from seenit.recall.finding import find_nodes

        sample = None if image is None and audio is None else self._recognizer.recognize(image, audio)
        view = self._view(Filters(person, source, after, before, language))
        return find_nodes(self._searcher, view, query, sample, _checked(k), deep=deep)

    def search_clip(
        self,
        query: str,
        k: int = 2,
        *,
        deep: bool = False,
        language: str | None = None,
        person: str | int | None = None,
        source: StrPath | None = None,
        after: When | None = None,
        before: When | None = None,
    ) -> list[FoundClip]:
        """The best clips, each with its events and facts."""
        from seenit.recall.finding import find_clips

        view = self._view(Filters(person, source, after, before, language))
        return find_clips(self._searcher, view, query, _checked(k), deep=deep)

    def graph(
        self,
        clip: int | None = None,
        person: str | int | None = None,
        node: str | int | None = None,
        *,
        source: StrPath | None = None,
        after: When | None = None,
        before: When | None = None,
        latest: int | None = None,
    ) -> Graph:
        """All of the graph, or the part around one clip, person or node. `latest` keeps so many events, and facts."""
        from seenit.recall.graph import graph

        with self._store.reading():
            today = self._today()
            view = View(self._store, today, Filters(None, source, after, before))
            return graph(view, today, clip, person, node, latest)

    def timeline(
        self,
        *,
        person: str | int | None = None,
        source: StrPath | None = None,
        after: When | None = None,
        before: When | None = None,
        sense: str | None = None,
        newest_first: bool = False,
        limit: int | None = None,
        past: int | None = None,
    ) -> list[Hit]:
        """Every event, oldest first. For a page give a `limit`, and as `past` the last id of the page before."""
        view = self._view(Filters(person, source, after, before))
        with self._store.reading():
            return view.timeline(sense, past, limit, newest_first=newest_first)

    def summary(
        self,
        *,
        person: str | int | None = None,
        source: StrPath | None = None,
        after: When | None = None,
        before: When | None = None,
    ) -> Summary:
        """A recording or a period in chapters, each with a few highlights."""
        from seenit.recall.chapters import summarize

        return summarize(self._view(Filters(person, source, after, before)))

    def sources(self) -> list[Source]:
        with self._store.reading():
            return self._store.sources.summaries()


def _checked(k: int) -> int:
    if not 1 <= k <= MAX_HITS:
        raise UsageError(f"k must be from 1 to {MAX_HITS:,}")
    return k

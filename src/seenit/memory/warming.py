"""Doing ahead of time what would slow a first search."""

from seenit.languages import ENGLISH
from seenit.memory import Memory
from seenit.recall.view import Filters


def warm(memory: Memory) -> None:
    """Load the text model and the index. It downloads nothing and calls no server."""
    models = memory._models
    setting = models.config.models.get("text")
    if models.ready("text") and not (setting and setting.url):
        models["text"].embed(["ready"], query=True)
        # A memory that holds other languages needs the multilingual model for every search.
        if models.ready("multilingual_text") or set(memory._searcher.languages(memory._view(Filters()))) <= {ENGLISH}:
            memory.search("who was here yesterday", language=ENGLISH)

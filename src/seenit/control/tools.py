"""The memory tools that a policy may call."""

from dataclasses import dataclass

from seenit.errors import UsageError
from seenit.recall.search import Searcher
from seenit.recall.surroundings import Surroundings
from seenit.recall.view import View
from seenit.results import Hit

NODES_A_SEARCH = 8
CLIPS_A_SEARCH = 2

DESCRIPTIONS = {
    "search_node": "Find the events and facts that best match a query.",
    "search_clip": "Find the clips that best match a query, with all that was said, seen and shown in them.",
    "last_seen": "Find where and when a person or an object was last in view. The query is just its name.",
    "in_place": "Find the latest events in a place. The query names it, such as 'kitchen', or is 'here'.",
}


@dataclass(frozen=True)
class Call:
    tool: str
    query: str
    person: str | None = None
    """Keep to what this person said or appeared in."""


@dataclass(frozen=True)
class Tools:
    searcher: Searcher
    view: View

    def run(self, call: Call) -> list[Hit]:
        """A call that names nobody known, or has no usable query, finds nothing."""
        try:
            people = self.view.roster.resolve(call.person) if call.person else None
            if call.tool == "last_seen":
                return Surroundings(self.searcher, self.view).last_seen(call.query)
            if call.tool == "in_place":
                return Surroundings(self.searcher, self.view).in_place(call.query)
            if call.tool == "search_clip":
                return self.searcher.search_clip(self.view, call.query, CLIPS_A_SEARCH, deep=True, people=people)
            return self.searcher.search_node(self.view, call.query, NODES_A_SEARCH, deep=True, people=people)
        except UsageError:
            return []

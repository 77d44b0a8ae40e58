"""What requests may hold. Field names are the parameters of `Memory`'s calls."""

from typing import Annotated, Any, Literal

from fastapi import Response
from pydantic import BaseModel, ConfigDict, Field, JsonValue, StrictBool

MAX_ID = 2**53 - 1
MAX_HITS = 10_000
MAX_TEXT = 4096
MAX_ITEMS = 10_000

Id = Annotated[int, Field(ge=0, le=MAX_ID)]
# In JSON, `true` would otherwise be taken for 1.
HitId = Annotated[
    int, Field(ge=-MAX_ID, le=MAX_ID, description="That of a hit that stands for a sighting is negative.")
]
ExactId = Annotated[Id, Field(strict=True)]
Count = Annotated[int, Field(ge=1, le=MAX_ID)]
Text = Annotated[str, Field(min_length=1, max_length=MAX_TEXT, pattern=r"^[^\x00]*$")]
Who = Annotated[Text | ExactId, Field(description="A name or an id.", examples=["Nora"])]
# With "~user", a client could learn who has an account on the server.
SourceName = Annotated[Text, Field(pattern=r"^[^~\x00][^\x00]*$", description="As it is listed, or a file's name.")]
Time = Annotated[Text, Field(description="ISO 8601, or words such as `yesterday 9am`.", examples=["2026-03-02"])]
Language = Annotated[Text, Field(description="A code such as `zh`. By default it is detected.", examples=["en"])]
Senses = Annotated[Text, Field(description="Some of `faces,voices,speech,scenes,screen,facts`. By default all.")]


class Shape(BaseModel):
    model_config = ConfigDict(extra="forbid", use_attribute_docstrings=True)

    def but(self, *names: str) -> dict[str, Any]:
        """The fields as keyword arguments, without these."""
        return {name: value for name, value in self if name not in names}


class Period(Shape):
    source: SourceName | None = None
    after: Time | None = None
    before: Time | None = None


class Filters(Period):
    person: Who | None = None


class ClipSearch(Filters):
    q: Text
    k: int = Field(2, ge=1, le=MAX_HITS)
    deep: bool = False
    """Rerank: slower, and more often right."""
    language: Language | None = None


class NodeSearch(ClipSearch):
    q: Text | None = None  # type: ignore[assignment]
    k: int = Field(10, ge=1, le=MAX_HITS)


class Search(NodeSearch):
    k: int | None = Field(None, ge=1, le=MAX_HITS)  # type: ignore[assignment]
    """By default 10 hits, or 2 clips."""
    clips: bool = False
    """Give all that the best clips hold."""


class Question(Filters):
    question: Text = Field(examples=["Where is the key?"])
    guess: StrictBool = False
    """Answer even when the evidence is thin."""
    asker: Who | None = None
    """Whom "I" and "my" mean."""
    language: Language | None = None


class Timeline(Filters):
    sense: Literal["speech", "scene", "screen", "note"] | None = None
    newest_first: bool = False
    limit: Count | None = None
    past: Id | None = None
    """The last id of the page before."""


class GraphPart(Filters):
    clip: Id | None = None
    node: Text | None = None
    """Such as `fact_12` or `face_3`."""
    latest: Id | None = None
    """Keep only so many events, and so many facts."""
    embeddings: bool = False


class Page(Shape):
    limit: Count | None = None
    offset: Id = 0


class PeoplePage(Page):
    before: Time | None = None


class Naming(Shape):
    name: Text


class Merging(Shape):
    other: Who


class Splitting(Shape):
    source: SourceName | None = None
    """Set apart whoever is in this source."""
    voice: StrictBool = False
    """Set apart the voice."""


class Marking(Shape):
    mark: Literal["own", "ignored"] | None


class Notes(Shape):
    items: list[dict[str, JsonValue]] = Field(
        max_length=MAX_ITEMS, examples=[[{"text": "I never drink coffee.", "speaker": "Nora"}]]
    )
    """Each has `text`, and may have `speaker`, `at`, `source`, `ref`, `start` and `end`."""
    facts: StrictBool = True
    language: Language | None = None


class Perceiving(Shape):
    senses: Senses | list[Text] | None = None
    language: Language | None = None


class Following(Perceiving):
    source: Text
    """A URL or an absolute path that the server's owner has allowed."""


class Job(Following):
    at: Time | None = None
    redo: StrictBool = False


class Upload(Shape):
    at: Time | None = None
    modified: Annotated[int, Field(ge=0, lt=2**32)] | None = None
    """The file's time, in seconds since the epoch. It dates a recording that has no `at` and no date of its own."""
    senses: Senses | None = None
    language: Language | None = None


class Moment(Shape):
    at: Time | None = None
    place: Text | None = None


class Forgetting(Filters):
    id: list[ExactId] | ExactId | None = None
    """Of events and facts."""
    preview: StrictBool = True
    """Only say what would go. Nothing is erased unless this is false."""


class Reindexing(Shape):
    multilingual: StrictBool = False


class Problem(BaseModel):
    detail: str


class Added(BaseModel):
    source: str
    seconds: float


def binary(*types: str) -> dict[str, Any]:
    """The description of a route that gives a picture or a recording, or nothing."""
    start = {"description": "The offset in its source at which it begins.", "schema": {"type": "number"}}
    found = {"content": {each: {} for each in types}, "headers": {"X-Media-Start": start}}
    return {"response_class": Response, "responses": {200: found, 204: {"description": "There is none."}}}


def paged(*, total: bool = True) -> dict[int | str, dict[str, Any]]:
    headers = {"Link": {"description": 'The next page, as `rel="next"`, if any.', "schema": {"type": "string"}}}
    if total:
        headers["X-Total-Count"] = {"description": "How many there are in all.", "schema": {"type": "integer"}}
    return {200: {"headers": headers}}

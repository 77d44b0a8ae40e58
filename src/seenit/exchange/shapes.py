"""What the JSON inside a record must look like for the rest of seenit to read it. Other keys pass as they are."""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field, Strict, TypeAdapter

from seenit.senses import SENSES

# Far more than any memory gives out, and far less than SQLite can.
MAX_ID = 1 << 40

Id = Annotated[int, Strict(), Field(ge=1, le=MAX_ID)]
Number = Annotated[float, Strict(), Field(ge=-1e11, le=1e11, allow_inf_nan=False)]
Senses = list[Literal[SENSES]]  # type: ignore[valid-type]
Pose = tuple[Number, Annotated[Number, Field(gt=0)], Number, Number | None]
PlacedPose = tuple[Number, Annotated[Number, Field(gt=0)], Number, Number | None, Number | None, Number | None]
Who = list[tuple[Annotated[int, Strict(), Field(ge=0, le=MAX_ID)], str, Number, Number, Any]]


class _Name(BaseModel):
    name: str
    use: str


class _Memory(BaseModel):
    cites: list[Id] = []
    stated_in: Id = 1
    who: Who = []
    frame_time: Number = 0
    names: list[_Name] = []
    words: list[tuple[str, Number, Number]] = []
    thing: str = ""
    sentence: Annotated[int, Strict()] = 0


class _Fact(_Memory):
    stated_in: Id


class _Screen(_Memory):
    frame_time: Number


class _Sighting(BaseModel):
    event: Id = 1
    speaker: int | None = None
    name: str = ""
    poses: list[PlacedPose | Pose] = []


class _Face(_Sighting):
    poses: list[PlacedPose | Pose] = Field(min_length=1)
    lips: tuple[Number, list[int], list[int]] = (0, [], [])


class _Named(_Sighting):
    event: Id
    name: str


class _Object(_Sighting):
    thing: str


class _ToldPlace(_Sighting):
    place: str


class _Proposal(BaseModel):
    model_config = ConfigDict(extra="forbid")

    text: str
    affirmed: bool
    cites: list[Id] = Field(min_length=1)
    sentence: int
    matter: str | None
    follows: bool
    who: Who | None
    language: str


# By a memory's kind and sense, and by a sighting's kind.
EXTRA: dict[tuple[str, str | None], type[BaseModel]] = {
    ("semantic", None): _Fact,
    ("episodic", "speech"): _Memory,
    ("episodic", "note"): _Memory,
    ("episodic", "scene"): _Memory,
    ("episodic", "screen"): _Screen,
    ("face", None): _Face,
    ("voice", None): _Sighting,
    ("tag", None): _Named,
    ("mention", None): _Named,
    ("place", None): _Sighting,
    ("object", None): _Object,
    ("told_place", None): _ToldPlace,
}

# The columns that hold JSON, which a record shows as it is and not as a string.
JSON_COLUMNS: dict[str, TypeAdapter[Any] | None] = {
    "sources.finished": TypeAdapter(Senses),
    "memories.ref": None,
    "memories.extra": None,
    "sightings.extra": None,
    "anchors.spot": TypeAdapter(str | PlacedPose | Pose | None),
    "proposals.facts": TypeAdapter(list[_Proposal] | None),
    "kept.to_hear": TypeAdapter(Senses | None),
    "kept.to_see": TypeAdapter(Senses | None),
    "jobs.options": None,
    "jobs.reports": None,
}

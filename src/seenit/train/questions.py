"""Questions with known answers, as the control agent is trained and scored on them."""

from typing import Literal

from pydantic import BaseModel, ConfigDict, Field

Split = Literal["train", "test"]
SPLIT_NAMES: tuple[Split, ...] = "train", "test"


class Search(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    query: str
    finds: tuple[str, ...] = ()
    """Texts that it must bring up for the next step to follow from it."""


class KnownQuestion(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, coerce_numbers_to_str=True, str_strip_whitespace=True)

    question: str = Field(min_length=1)
    answer: str | None
    """None where the memory does not hold it."""
    split: Split = "train"
    kind: str = "other"
    memory: str = "memory.db"
    """Relative to the folder of the data."""
    searches: tuple[Search, ...] = ()
    """A way to the answer, for the warm start."""
    wrong: tuple[str, ...] = Field(default=(), repr=False)
    """Answers that need no judge to be refused."""

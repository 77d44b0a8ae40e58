"""The card in a folder that `seenit train` wrote: which role the model serves, and how it was taught to be asked."""

from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from seenit.config import Config, Role
from seenit.errors import SetupError, in_one_line

FILE = "seenit.json"


class Manner(BaseModel):
    """What a control agent is shown. It has learned on this, so `ask` keeps to it."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    tools: tuple[str, ...] = Field(default=("search_node",), min_length=1)
    hits: int = Field(default=12, ge=1)
    """Of each search."""
    dated: bool = True
    attributed: bool = True
    """Whether a line that is not about its speaker says who spoke it."""


class Card(BaseModel):
    model_config = ConfigDict(frozen=True)

    role: Literal["answers", "clips"]
    reply_tokens: int = Field(ge=1)
    manner: Manner = Manner()
    frames: int = Field(default=16, ge=0)

    def save(self, folder: Path) -> None:
        (folder / FILE).write_text(self.model_dump_json(indent=1), encoding="utf-8")


def card_in(folder: Path) -> Card | None:
    try:
        return Card.model_validate_json((folder / FILE).read_bytes())
    except OSError:
        return None
    except ValidationError as error:
        raise SetupError(f"{folder / FILE}: {in_one_line(error)}") from error


def card_of(config: Config, role: Role) -> Card | None:
    """Also where a server has loaded the folder, and goes by its path."""
    setting = config.models.get(role)
    card = card_in(config.locate(setting.model)) if setting else None
    if setting and card and card.role != role:
        raise SetupError(f"models.{role}: {setting.model} was trained for models.{card.role}")
    return card

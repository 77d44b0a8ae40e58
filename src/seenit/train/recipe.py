"""Recipes: TOML files that say which models are trained, and how."""

from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from seenit.config import read_toml
from seenit.errors import SetupError, UsageError, in_one_line
from seenit.models.card import Manner
from seenit.models.tuning.settings import Dapo, Imitation
from seenit.paths import StrPath, absolute

BUILT_IN = {file.stem: file for file in sorted(Path(__file__).with_name("recipes").glob("*.toml"))}


class Base(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    model: str = Field(min_length=1)
    """A hub repository, or a folder."""
    revision: str | None = None
    test_examples: int | None = Field(default=None, ge=1)
    """The most that are scored."""


class MemorizeRecipe(Base):
    reply_tokens: int | None = Field(default=None, ge=1)
    """By default, half as many again as the longest demonstration has."""
    frames: int = Field(ge=0, le=150)
    imitation: Imitation


class ControlRecipe(Base):
    reply_tokens: int = Field(default=64, ge=1)
    rounds: int = Field(default=5, ge=1, le=50)
    needs_memorizer: bool = False
    manner: Manner = Manner()
    warm_start: Imitation | None = None
    dapo: Dapo


Recipe = TypeVar("Recipe", bound=Base)


def load_recipe(given: StrPath, part: str, kind: type[Recipe]) -> Recipe:
    """A built-in one by its name, or a file, which may say that it `extends` a built-in one."""
    file = BUILT_IN.get(str(given).strip().lower()) or absolute(given)
    tables = _read(file)
    if base := tables.pop("extends", None):
        if (name := str(base).strip().lower()) not in BUILT_IN:
            raise SetupError(f"{file}: it can extend {', '.join(BUILT_IN)}, and not {base!r}")
        tables = _over(_read(BUILT_IN[name]), tables)
    if stray := tables.keys() - {"memorize", "control"}:
        raise SetupError(f"{file}: {min(stray)} is neither [memorize] nor [control]")
    if part not in tables:
        raise SetupError(f"{file}: it has no [{part}] table")
    try:
        recipe = kind.model_validate(tables[part])
    except ValidationError as error:
        raise SetupError(f"{file}: [{part}] {in_one_line(error)}") from error
    folder = absolute(file.parent / Path(recipe.model).expanduser())
    return recipe.model_copy(update={"model": str(folder)}) if folder.is_dir() else recipe


def _read(file: Path) -> dict[str, Any]:
    try:
        return read_toml(file)
    except OSError as error:
        raise UsageError(f"{file}: {error.strerror}; a recipe is a TOML file, or {', '.join(BUILT_IN)}") from error


def _over(base: dict[str, Any], changes: dict[str, Any]) -> dict[str, Any]:
    """`false` takes a table away. Another model does not keep the first one's revision."""
    merged = {key: value for key, value in base.items() if key != "revision" or "model" not in changes}
    for key, value in changes.items():
        if isinstance(merged.get(key), dict) and value is False:
            del merged[key]
        else:
            merged[key] = _over(merged[key], value) if type(merged.get(key)) is type(value) is dict else value
    return merged

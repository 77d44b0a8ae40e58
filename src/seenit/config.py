"""The configuration file: which model serves each role, and how long events are kept."""

import os
import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, JsonValue, ValidationError, model_validator

from seenit.errors import SetupError, in_one_line
from seenit.models.presets import preset_name, with_preset
from seenit.models.providers import ProviderName
from seenit.paths import StrPath, absolute, read_text

Role = Literal[
    "activity",
    "speech",
    "turns",
    "voices",
    "face_finder",
    "faces",
    "scenes",
    "views",
    "objects",
    "screen",
    "names",
    "clips",
    "facts",
    "text",
    "reranker",
    "multilingual_text",
    "multilingual_reranker",
    "answers",
    "judge",
]
SERVED_ROLES = ("speech", "scenes", "clips", "facts", "text", "multilingual_text", "answers", "judge")
_SERVER_KEYS = {"provider", "retries", "audio", "video", "context", "protocol", "request"}


class ModelSetting(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    model: str = Field(min_length=1)
    """A hub repository, a folder or file, `module:Class`, or with `url` the server's name for the model."""
    revision: str | None = None
    file: str | None = None
    url: str | None = Field(default=None, pattern=r"^https?://")
    api_key_env: str | None = None
    timeout: float = Field(default=120, gt=0)
    threshold: float | None = Field(default=None, gt=0, lt=1)
    frames: int = Field(default=16, ge=0, le=150)
    """The most that are shown of one clip."""
    concurrency: int = Field(default=4, ge=1, le=64)
    provider: ProviderName = "generic"
    retries: int = Field(default=2, ge=0, le=20)
    audio: bool | None = None
    """Whether a clip's sound is sent. By default, as the provider allows; and so for `video`."""
    video: bool | None = None
    context: int | None = Field(default=None, ge=1024)
    """The tokens that the server holds."""
    protocol: Literal["tools", "text"] | None = None
    request: dict[str, JsonValue] = {}
    """Added to the body of each chat request."""

    @property
    def speaks_text_protocol(self) -> bool:
        return self.protocol == "text" if self.protocol else "m3-agent" in self.model.lower().replace("_", "-")

    def __hash__(self) -> int:
        return hash((self.model, self.url))


class RetentionRule(BaseModel):
    # Strict, since `days = true` would otherwise be read as one day.
    model_config = ConfigDict(extra="forbid", frozen=True, strict=True, allow_inf_nan=False)

    days: float | None = Field(default=None, gt=0)
    media_days: float | None = Field(default=None, gt=0)
    """For frames and kept clips alone."""


class LiveSettings(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, strict=True, allow_inf_nan=False)

    keep_gb: float = Field(default=10, ge=0)
    """The disk space for recordings of live clips."""
    verify_tls: bool = True

    @property
    def budget(self) -> int:
        return round(self.keep_gb * 10**9)


class Config(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    device: Literal["auto", "cpu", "cuda"] = "auto"
    rounds: int = Field(default=5, ge=1, le=50)
    links: Literal["lips", "paper"] = "lips"
    ranking: Literal["fused", "cosine"] = "fused"
    policy: Literal["auto", "paper"] = "auto"
    models: dict[Role, ModelSetting] = {}
    systems: dict[str, dict[Role, dict[str, JsonValue]]] = {}
    """For `seenit eval`: by system, tables that take the place of those in `models`."""
    retention: RetentionRule = RetentionRule()
    live: LiveSettings = LiveSettings()
    _folder: Path = Path()

    @model_validator(mode="after")
    def _only_some_roles_have_servers(self) -> Self:
        for role, setting in self.models.items():
            if setting.url and role not in SERVED_ROLES:
                raise ValueError(f"models.{role} takes no url; a server can serve {', '.join(SERVED_ROLES)}")
            if not setting.url and (keys := _SERVER_KEYS & setting.model_fields_set):
                raise ValueError(f"models.{role}.{min(keys)} is for a server, and needs a url")
            if setting.protocol and role != "answers":
                raise ValueError(f"models.{role} takes no protocol; that is for models.answers")
        return self

    def serves(self, role: Role) -> bool:
        """Whether it is on a server."""
        return role in self.models and bool(self.models[role].url)

    def for_system(self, name: str, providers: Mapping[Role, str]) -> Self:
        """With that system's tables in place of these. `providers` serve its roles unless a table names another."""
        own = self.systems.get(name, {})
        tables = {role: {"provider": provider, **own.get(role, {})} for role, provider in providers.items()}
        try:
            models = self.model_validate({"models": with_preset({**own, **tables}, None, self.locate)}).models  # type: ignore[dict-item]
        except ValidationError as error:
            raise SetupError(f"systems.{name}: {in_one_line(error)}") from error
        return self.model_copy(update={"models": self.models | models})

    def locate(self, name: str) -> Path:
        """A path in the file is relative to the file."""
        return absolute(self._folder / Path(name).expanduser())


def load_config(path: StrPath | None = None, preset: str | None = None) -> Config:
    """The preset is the one given, or else `SEENIT_PRESET`, or else the file's."""
    path = path or os.environ.get("SEENIT_CONFIG")
    file = absolute(path) if path else None
    given = _read(file) if file else {}
    in_file = given.pop("preset", None)
    chosen = preset or os.environ.get("SEENIT_PRESET") or in_file
    name = None if chosen is None else preset_name(chosen)
    folder = file.parent if file else Path()
    try:
        if isinstance(tables := given.get("models", {}), dict):
            given["models"] = with_preset(tables, name, folder.joinpath)
        config = Config.model_validate(given)
    except ValidationError as error:
        raise SetupError(f"{file}: {in_one_line(error)}") from error
    except (ValueError, OSError) as error:
        raise SetupError(f"{file}: a url or a model under [models] is malformed: {error}") from error
    config._folder = folder
    return config


def _read(file: Path) -> dict[str, Any]:
    try:
        return read_toml(file)
    except OSError as error:
        raise SetupError(f"{file}: {error.strerror}") from error


def read_toml(file: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(read_text(file))
    except tomllib.TOMLDecodeError as error:
        raise SetupError(f"{file}: not valid TOML: {error}") from error

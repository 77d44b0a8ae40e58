"""Which model serves each role, and loading it on first use."""

import pkgutil
import re
import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from seenit.config import Config, ModelSetting, Role
from seenit.errors import ModelError, SeenitError, SetupError
from seenit.languages import ENGLISH
from seenit.likeness import Scale
from seenit.models import hub
from seenit.models.card import card_of
from seenit.models.catalogue import CHOICES, TRAINED, Choice
from seenit.models.runtime import Setup
from seenit.progress import Progress
from seenit.results import Usage

_CLASS = re.compile(r"[\w.]+:[A-Za-z_]\w*")
OPTIONAL: dict[Role, str] = {
    "face_finder": "faces",
    "views": "places and objects",
    "objects": "objects",
    "names": "names",
    "multilingual_text": "vectors for other languages",
    "multilingual_reranker": "rerankings in other languages",
}
REPOSITORY = re.compile(r"\w[\w.-]*/[\w.-]+")


@dataclass(frozen=True)
class Serving:
    """A model that is ready to load."""

    name: str
    identity: str
    """Stored with each vector. Vectors of two identities are never compared."""
    choice: Choice | None = None
    """None for a server or a user's class."""
    path: Path = Path()

    @property
    def weak(self) -> bool:
        return bool(self.choice and self.choice.weak)


class Models:
    def __init__(self, config: Config, progress: Progress) -> None:
        self.config = config
        self.progress = progress
        self._serving: dict[Role, Serving] = {}
        self._loaded: dict[tuple[Serving, ModelSetting | None], Any] = {}
        self._lacking: dict[Role, str] = {}
        self._locks = {role: threading.RLock() for role in CHOICES}

    def __getitem__(self, role: Role) -> Any:
        """The model, which implements the role's protocol. Two roles with one model share it."""
        with self._locks[role]:
            serving, setting = self.serving(role), self.config.models.get(role)
            if (serving, setting) not in self._loaded:
                with self.progress.timed("loading"):
                    # Another role may be loading the same model, and the two must end up with one.
                    self._loaded.setdefault((serving, setting), self._load(role, serving, setting))
            return self._loaded[serving, setting]

    def under(self, config: Config) -> "Models":
        """For other settings. Whatever either loads serves both."""
        other = Models(config, self.progress)
        other._loaded = self._loaded
        return other

    @property
    def chats(self) -> bool:
        """Whether the model for answers does its own searching."""
        return self.config.serves("answers") or bool(card_of(self.config, "answers"))

    def name(self, role: Role) -> str:
        """As a table shows it: a file or folder without its path."""
        serving = self.serving(role)
        return Path(serving.name).name if serving.choice and Path(serving.name).is_absolute() else serving.name

    def tokens(self) -> int:
        """Read and written so far by servers, and by the local models that count theirs in `tokens`."""
        local = sum(getattr(model, "tokens", 0) for model in list(self._loaded.values()))
        return local + sum(used.input_tokens + used.output_tokens for used in self.usage())

    def usage(self) -> list[Usage]:
        """Roles that share a model on a host add up."""
        usages = (getattr(model, "usage", None) for model in list(self._loaded.values()))
        return Usage.totals(used for used in usages if isinstance(used, Usage) and used.calls)

    def scale(self, role: Role) -> Scale:
        setting, model = self.config.models.get(role), self[role]
        return Scale((setting and setting.threshold) or model.threshold, getattr(model, "doubt", 0))

    def reads(self, role: Role, language: str) -> bool:
        return language == ENGLISH or not self.only_english(role)

    def only_english(self, role: Role) -> bool:
        """True of the built-in text models. Another is trusted, unless a multilingual one is named beside it."""
        setting = self.config.models.get(role)
        if setting is None or f"multilingual_{role}" in self.config.models:
            return True
        if setting.url or _CLASS.fullmatch(setting.model):
            return False
        return role in ("facts", "answers") or any(choice.model == setting.model for choice in CHOICES[role])

    def lack(self, role: Role) -> str | None:
        """Why nothing can serve a role that the other work can do without. One that the user set must be served."""
        if role in OPTIONAL and role not in self._lacking:
            try:
                self.serving(role)
            except SetupError as error:
                if role in self.config.models:
                    raise
                self._lacking[role] = str(error)
                self.progress.note(f"{OPTIONAL[role].capitalize()} are left out: {error}")
        return self._lacking.get(role)

    def serving(self, role: Role) -> Serving:
        """Downloads only if no choice for the role is here, so with models cached the network is never touched."""
        with self._locks[role]:
            if role not in self._serving:
                self._serving[role] = self.ready(role) or self._fetch(role)
            return self._serving[role]

    def prepare(self, roles: Iterable[Role], *, soon: Iterable[Role] = ()) -> None:
        """Have these ready before work starts, saying first how much there is to download for them and `soon`."""
        roles = sorted(set(roles) - set(self._serving) - set(self._lacking))
        missing = {self.choices(role)[0] for role in roles if not self.ready(role)}
        missing |= {
            CHOICES[role][0] for role in soon if missing and role not in self.config.models and not self.ready(role)
        }
        if len(missing) > 1 and (megabytes := sum(choice.megabytes for choice in missing)):
            self.progress.note(f"Setting up {len(missing)} models: about {megabytes:,} MB to download, once.")
        for role in roles:
            if self.lack(role):
                continue
            if (serving := self.serving(role)).weak and role not in self.config.models:
                self.progress.note(
                    f"{role.capitalize()} use a weak second choice ({serving.name}), so one person may be listed "
                    f"as several. Once {CHOICES[role][0].model} can be downloaded, `seenit reindex` upgrades them."
                )

    def upgrade(self, role: Role) -> None:
        """Try again for the default, even where a second choice is here."""
        self._fetch(role)
        self._serving.pop(role, None)
        self.prepare([role])

    def ready(self, role: Role) -> Serving | None:
        """What would serve the role with no download."""
        setting = self.config.models.get(role)
        if setting and (setting.url or _CLASS.fullmatch(setting.model)):
            return Serving(setting.model, setting.model)
        if setting and card_of(self.config, role):
            folder = self.config.locate(setting.model)
            return Serving(str(folder), hub.local_key(folder), Choice(setting.model, TRAINED[role]), folder)
        if setting and not self._on_hub(setting):
            return self._local(role, setting)
        choices = self.choices(role)
        for choice in choices:
            # A second choice may be here for other reasons. It stands in only once the default has been tried.
            if choice is not choices[0] and not hub.was_refused(choices[0]):
                return None
            if path := (hub.cached(choice) if choice.files else find_spec(choice.model) and Path()):
                return _serving(choice, path)
        return None

    def choices(self, role: Role) -> tuple[Choice, ...]:
        setting = self.config.models.get(role)
        if setting is None:
            return CHOICES[role]
        if not CHOICES[role]:
            raise SetupError(
                f"models.{role}: {setting.model!r} cannot serve this role; give a url or a module:Class, "
                "or a folder that `seenit train memorize` wrote"
            )
        known = next((choice for choice in CHOICES[role] if choice.model == setting.model), None)
        choice = known or replace(CHOICES[role][0], model=setting.model, revision=None, megabytes=0)
        if not choice.files and not known:
            raise SetupError(f"models.{role}: {setting.model!r} cannot serve this role; name a module:Class")
        files = (setting.file,) if setting.file else choice.files
        return (replace(choice, revision=setting.revision or choice.revision, files=files),)

    @contextmanager
    def running(self, stage: str) -> Iterator[None]:
        """Time a stage, and turn whatever its runtime raises into an error that names it."""
        try:
            with self.progress.timed(stage):
                yield
        except (RuntimeError, MemoryError) as error:
            raise ModelError(f"the model for {stage} failed: {_first_line(error)}") from error

    def _on_hub(self, setting: ModelSetting) -> bool:
        if any(choice.model == setting.model for choices in CHOICES.values() for choice in choices):
            return True
        named_like_one = REPOSITORY.fullmatch(setting.model) and not setting.model.endswith(".onnx")
        return bool(named_like_one) and not self.config.locate(setting.model).exists()

    def _local(self, role: Role, setting: ModelSetting) -> Serving:
        choice, path = self.choices(role)[0], self.config.locate(setting.model)
        if path.is_dir() and choice.files[0].endswith(".onnx"):
            path /= choice.files[0]
        if not path.exists():
            raise SetupError(f"models.{role}: {path} does not exist")
        key = hub.local_key(path)
        if choice.converted and not (path / "model.bin").exists():
            return Serving(str(path), key, choice, hub.convert(path, key, self.progress))
        return Serving(str(path), key, choice, path)

    def _fetch(self, role: Role) -> Serving:
        setting = self.config.models.get(role)
        if setting and (serving := self.ready(role)):
            return serving
        failures = []
        for choice in self.choices(role):
            try:
                if choice.files:
                    return _serving(choice, hub.fetch(choice, self.progress))
                if find_spec(choice.model):
                    return _serving(choice, Path())
            except SetupError as error:
                failures.append(error)
        raise failures[0] if failures else SetupError(f"the package {choice.model} is missing; reinstall seenit")

    def _load(self, role: Role, serving: Serving, setting: ModelSetting | None) -> Any:
        try:
            if serving.choice:
                adapter = pkgutil.resolve_name(f"seenit.models.{serving.choice.adapter}")
                return adapter(Setup(serving.name, serving.path, self.config.device))
            if setting and setting.url:
                return pkgutil.resolve_name("seenit.models.server:Server")(setting, self.progress)
            return pkgutil.resolve_name(serving.name)()
        except SeenitError:
            raise
        except Exception as error:  # Each runtime, and a user's class, raises its own kinds.
            raise SetupError(f"cannot load {serving.name} for {role}: {_first_line(error)}") from error


def _serving(choice: Choice, folder: Path) -> Serving:
    single = choice.files[0] if len(choice.files) == 1 else ""
    identity = f"{choice.model}@{(choice.revision or 'main')[:12]}/{single or choice.recipe}".rstrip("/")
    return Serving(choice.model, identity, choice, folder / single)


def _first_line(error: BaseException) -> str:
    return str(error).strip().partition("\n")[0] or type(error).__name__

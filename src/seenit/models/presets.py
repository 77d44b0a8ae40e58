"""A preset is a provider's address, key variable and model, filled into the roles that a large model does best."""

import os
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from seenit.errors import SetupError, UsageError

PRESET_ROLES = ("clips", "facts", "answers")
_CHAT_ROLES = (*PRESET_ROLES, "scenes", "judge")
# A path, `module:Class` or a hub repository. Ollama's `name:tag` has no capital after its colon.
_LOCAL_MODEL = re.compile(r"[./~\\].*|[A-Za-z]:[\\/].*|[\w.]+:_?[A-Z]\w*|[\w.-]+/[\w.-]+")
# They think before they reply, and their limits by the minute need more than a few seconds of backoff.
_HOSTED = {"timeout": 300, "retries": 6}


@dataclass(frozen=True)
class Preset:
    model: str
    url: str
    url_variable: str
    path: str = ""
    """Added to the variable's value, where that is by custom the root of the provider's own API."""
    key_variables: tuple[str, ...] = ()
    domain: str | None = None
    settings: Mapping[str, Any] = field(default_factory=lambda: _HOSTED)

    def address(self) -> str:
        url = os.environ.get(self.url_variable, "").strip().rstrip("/")
        if not url:
            return self.url
        try:
            if "://" not in url and not self.domain:
                # As Ollama reads it: a host, a port or both.
                bare = urlsplit(f"//{url}")
                host = "" if bare.hostname else "127.0.0.1"
                port = "" if bare.port else f":{urlsplit(self.url).port}"
                url = f"http://{host}{bare.netloc}{port}{bare.path}"
            parts = urlsplit(url)
            if parts.scheme not in ("http", "https") or not parts.hostname or parts.port == 0:
                raise ValueError(url)
        except ValueError:
            raise SetupError(f"{self.url_variable} must be an address such as {self.url}") from None
        # The same variable tells a server to listen everywhere, which is no address to call.
        url = re.sub(r"//(0\.0\.0\.0|\[::\])(?=[:/]|$)", "//127.0.0.1", url)
        return url.removesuffix(self.path) + self.path

    def owns(self, url: str) -> bool:
        """Whether this is the provider, or the stand-in for it that the user named in its own variable."""
        parts = urlsplit(url)
        own = self.domain and parts.scheme == "https" and re.fullmatch(self.domain, parts.hostname or "")
        return bool(own) or parts[:2] == urlsplit(self.address())[:2]


PRESETS = {
    "qwen": Preset(
        "qwen3.8-omni-flash",
        "https://dashscope-intl.aliyuncs.com/compatible-mode/v1",
        "DASHSCOPE_BASE_URL",
        key_variables=("DASHSCOPE_API_KEY",),
        # Not all of aliyuncs.com, where anyone can rent a name.
        domain=r"(dashscope(-intl|-us)?|[\w-]+\.dashscope|[\w.-]+\.maas)\.aliyuncs\.com",
    ),
    "gemini": Preset(
        "gemini-flash-latest",
        "https://generativelanguage.googleapis.com/v1beta/openai",
        "GOOGLE_GEMINI_BASE_URL",
        path="/v1beta/openai",
        key_variables=("GEMINI_API_KEY", "GOOGLE_API_KEY"),
        domain=r"generativelanguage\.googleapis\.com",
    ),
    "openai": Preset(
        "gpt-6-luna",
        "https://api.openai.com/v1",
        "OPENAI_BASE_URL",
        key_variables=("OPENAI_API_KEY",),
        domain=r"(\w+\.)?api\.openai\.com",
    ),
    "ollama": Preset(
        "qwen3-vl:8b-instruct",
        "http://127.0.0.1:11434/v1",
        "OLLAMA_HOST",
        path="/v1",
        # It takes one request at a time, so a second would only wait out its timeout.
        settings={"timeout": 600, "concurrency": 1},
    ),
}


def preset_name(name: object) -> str:
    if (known := str(name).strip().lower()) not in PRESETS:
        raise UsageError(f"there is no preset {name!r}; choose from {', '.join(PRESETS)}")
    return known


def with_preset(tables: dict[str, Any], preset: str | None, locate: Callable[[str], Path]) -> dict[str, Any]:
    """The `[models]` tables, completed. What is malformed is passed on for validation to name."""
    tables = ({role: {} for role in PRESET_ROLES} if preset else {}) | tables
    return {
        role: _completed(role, table, preset if role in PRESET_ROLES else None, locate)
        if isinstance(table, dict)
        else table
        for role, table in tables.items()
    }


def _completed(role: str, table: dict[str, Any], name: str | None, locate: Callable[[str], Path]) -> dict[str, Any]:
    name = str(table.get("provider", name)).lower()
    if (preset := PRESETS.get(name)) is None:
        return table
    url = str(table["url"]) if "url" in table else preset.address()
    if "model" in table and "provider" not in table:
        stands_alone = not preset.owns(url) if "url" in table else _is_local(table, locate)
        if stands_alone:
            return table
    completed = {**preset.settings, **({"model": preset.model} if role in _CHAT_ROLES else {}), **table}
    completed |= {"provider": name, "url": url}
    keys = (str(table["api_key_env"]),) if "api_key_env" in table else preset.key_variables if preset.owns(url) else ()
    if keys:
        completed["api_key_env"] = next((each for each in keys if os.environ.get(each, "").strip()), keys[0])
    return completed


def _is_local(table: dict[str, Any], locate: Callable[[str], Path]) -> bool:
    model = str(table["model"])
    return bool(_LOCAL_MODEL.fullmatch(model) or table.keys() & {"revision", "file"} or locate(model).exists())

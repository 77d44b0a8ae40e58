"""Errors, sorted by who can fix them. Each message names the thing and, where there is one, the fix."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from pydantic import ValidationError


class SeenitError(Exception):
    """The base of every error that seenit raises on purpose."""


class UsageError(SeenitError, ValueError):
    """The call itself is wrong: an unknown sense, a time that is no time."""


class InputError(SeenitError, ValueError):
    """A source or an item cannot be read."""


class SetupError(SeenitError):
    """The machine or the configuration lacks something."""


class ModelError(SeenitError):
    """A model or its server failed while it ran."""


class StoreError(SeenitError):
    """The memory file cannot be opened or written."""


def in_one_line(error: "ValidationError") -> str:
    return "; ".join(
        ": ".join(
            filter(
                None,
                [
                    ".".join(str(key) for key in problem["loc"] if key != "[key]"),
                    problem["msg"].removeprefix("Value error, "),
                ],
            )
        )
        for problem in error.errors()
    )

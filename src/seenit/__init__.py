"""Long-term memory for anything that watches and listens."""

from seenit.errors import InputError, ModelError, SeenitError, SetupError, StoreError, UsageError
from seenit.memory import Memory
from seenit.results import Answer, Hit, Person, Report, Source, Step

__all__ = [
    "Answer",
    "Hit",
    "InputError",
    "Memory",
    "ModelError",
    "Person",
    "Report",
    "SeenitError",
    "SetupError",
    "Source",
    "Step",
    "StoreError",
    "UsageError",
]

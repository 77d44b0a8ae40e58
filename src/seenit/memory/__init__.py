"""The front door. Layers are imported where they are first needed, so that a short command starts quickly."""

from seenit.memory.asking import Asking
from seenit.memory.evidence import Evidence
from seenit.memory.forgetting import Forgetting
from seenit.memory.moving import Moving
from seenit.memory.people import People
from seenit.memory.writing import Writing


class Memory(Writing, Moving, Asking, People, Evidence, Forgetting):
    """One memory file. Use an instance from one thread; any number of them may share the file."""

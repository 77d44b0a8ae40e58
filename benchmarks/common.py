"""What the benchmarks share."""

import subprocess
import sys
from dataclasses import dataclass, field
from functools import cached_property
from itertools import count
from pathlib import Path

from ctranslate2.converters import TransformersConverter

from seenit import Memory
from seenit.models.catalogue import CHOICES

STAND_INS = Path(".cache/stand-ins").resolve()
CONFIG = STAND_INS / "seenit.toml"
# Unconfigured, a machine that cannot download the default face and voice models has the second choices.
MODELS = {"stand-ins": CONFIG, "unconfigured": None}


@dataclass
class Bench:
    shared: Path
    scratch: Path
    _loaded: dict = field(default_factory=dict)
    _numbers: count = field(default_factory=count)

    @property
    def data(self):
        return self.shared / "data"

    def command(self, *arguments, memory="memory"):
        options = ["--memory", self.scratch / f"{memory}.db", "--config", CONFIG]
        return [Path(sys.executable).with_name("seenit"), *arguments, *options]

    def seenit(self, *arguments, memory="memory"):
        return subprocess.run(self.command(*arguments, memory=memory), capture_output=True, text=True, check=True)

    def memory(self, name, config=CONFIG):
        return Memory(self.scratch / f"{name}.db", config=config)

    def fresh(self, models):
        """An empty memory, with models that are loaded only once."""
        memory = self.memory(f"fresh-{next(self._numbers)}", MODELS[models])
        memory._models = self._loaded.setdefault(models, memory._models)
        return memory

    def conclave(self):
        memory = self.memory("conclave")
        memory.watch(self.data / "video/conclave")
        return memory

    @cached_property
    def stock_whisper(self):
        """The same weights as seenit's, converted with stock settings."""
        folder, choice = STAND_INS / "whisper-base", CHOICES["speech"][0]
        if not (folder / "tokenizer.json").exists():
            converter = TransformersConverter(choice.model, revision=choice.revision, copy_files=["tokenizer.json"])
            converter.convert(str(folder), force=True)
        return folder


def table(*rows):
    cells = [[f"{cell:.2f}" if isinstance(cell, float) else str(cell) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    for first, *rest in cells:
        print(first.ljust(widths[0]), *map(str.rjust, rest, widths[1:]), sep="   ", flush=True)

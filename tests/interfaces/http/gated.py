"""A judge that waits for as long as the file named by GATE exists, and says that it is waiting."""

import os
import time
from pathlib import Path

from tests.scripted import Sensible


class Gated(Sensible):
    def complete(self, prompts):
        gate = Path(os.environ["GATE"])
        while gate.exists():
            gate.with_suffix(".reached").touch()
            time.sleep(0.01)
        return super().complete(prompts)

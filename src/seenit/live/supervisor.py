"""Keeping one memorizing process alive, and hearing what it has to say."""

import json
import os
import subprocess
import sys
import time
from threading import Event, Lock, Thread
from typing import Any

from seenit.live.backoff import Backoff
from seenit.progress import Progress

# Work that the process has died on this many times in a row is given up.
MOST_DEATHS = 3


class Supervisor:
    def __init__(self, settings: dict[str, Any], progress: Progress) -> None:
        self.error: str | None = None
        """What is holding the work up."""
        self._settings, self._progress = settings, progress
        self._stopped, self._starting = Event(), Lock()
        self._process: subprocess.Popen[str] | None = None
        self._thread = Thread(target=self._run, daemon=True)
        self._thread.start()

    def stop(self) -> None:
        """All its progress is in the store, a clip to a transaction, so it needs no time to finish."""
        with self._starting:
            self._stopped.set()
            if self._process:
                self._process.kill()
        self._thread.join()

    def _run(self) -> None:
        backoff, deaths, last = Backoff(), 0, None
        while process := self._start(last if deaths >= MOST_DEATHS else None):
            began = time.monotonic()
            with process:
                doing = self._listen(process)
            if self._stopped.is_set():
                return
            deaths, last = deaths + 1 if doing == last else 1, doing
            ending = f"the memorizing process stopped (status {process.returncode})"
            self._progress.note(f"{ending.capitalize()}, and is started again.")
            self.error = ending if deaths > MOST_DEATHS else None
            self._stopped.wait(backoff.after(began))

    def _start(self, give_up: object) -> "subprocess.Popen[str] | None":
        with self._starting:
            if self._stopped.is_set():
                return None
            self._process = subprocess.Popen(
                [sys.executable, "-P", "-m", "seenit.live", json.dumps(self._settings | {"give_up": give_up})],
                stdin=subprocess.PIPE,  # It closes when we die, however we do, and the process then ends too.
                stdout=subprocess.PIPE,
                text=True,
                # The user's own models must import there as they do here.
                env=os.environ | {"PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path))},
                process_group=0,  # Ctrl-C is for us to handle.
            )
            return self._process

    def _listen(self, process: "subprocess.Popen[str]") -> object:
        """Returns what it was doing when it ended."""
        doing = None
        for line in process.stdout or ():
            if not (line.startswith('["') and line.endswith("]\n")):  # Something printed as Python started.
                continue
            kind, value = json.loads(line)
            if kind == "note":
                self._progress.note(value)
            elif kind == "error":
                self.error = value
            else:
                doing = value
        return doing

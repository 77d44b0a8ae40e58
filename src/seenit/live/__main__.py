"""A memorizing process. One lane listens and the other does the rest, so speech never waits behind a caption."""

import json
import os
import sys
from pathlib import Path
from threading import Lock, Thread
from typing import Any

# The operating system then serves answers first, speech next, and the other senses with what is left.
NICENESS = {"ears": 5, "rest": 19}


def main() -> None:
    settings = json.loads(sys.argv[1])
    if hasattr(os, "nice"):
        os.nice(NICENESS[settings["lane"]])
    # Native libraries print, so the pipe gets a descriptor of its own.
    pipe, telling = os.fdopen(os.dup(1), "w", buffering=1), Lock()
    os.dup2(2, 1)
    Thread(target=_end_with_parent, daemon=True).start()

    def tell(kind: str, value: Any) -> None:
        with telling:
            pipe.write(f"{json.dumps([kind, value])}\n")

    from filelock import FileLock

    from seenit.config import load_config
    from seenit.live.lanes import Ears, Rest
    from seenit.store import Store

    memory = Path(settings["memory"])
    # If another program is memorizing for this file, it does our clips too, and we take over when it ends.
    with FileLock(f"{memory}-{settings['lane']}.lock", mode=0o600):
        lane = {"ears": Ears, "rest": Rest}[settings["lane"]]
        lane(Store(memory), load_config(settings["config"], settings["preset"]), tell).run(settings["give_up"])


def _end_with_parent() -> None:
    os.read(0, 1)
    os._exit(0)


main()

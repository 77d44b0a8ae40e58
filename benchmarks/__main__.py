import sys
import tempfile
from pathlib import Path

from benchmarks import (
    ablations,
    answers,
    archive,
    commands,
    facts,
    identity,
    interfaces,
    judge,
    languages,
    large,
    links,
    live,
    moving,
    page,
    reasoning,
    recall,
    robot,
    speech,
    systems,
    training,
    turns,
    watch,
)
from benchmarks.common import Bench

PARTS = {
    "watch": watch.run,
    "commands": commands.run,
    "answers": answers.run,
    "speech": speech.run,
    "identity": identity.run,
    "turns": turns.run,
    "links": links.run,
    "recall": recall.run,
    "reasoning": reasoning.run,
    "ablations": ablations.run,
    "facts": facts.run,
    "languages": languages.run,
    "large": large.run,
    "live": live.run,
    "robot": robot.run,
    "archive": archive.run,
    "moving": moving.run,
    "interfaces": interfaces.run,
    "page": page.run,
    "judge": judge.run,
    "systems": systems.run,
    "rollouts": training.rollouts,
    "control": training.control,
    "memorize": training.memorize,
}

shared, *chosen = sys.argv[1:]
if not Path(shared, "data").is_dir():
    sys.exit(f"{shared}/data is missing; docs/benchmarks.md lists what it holds")
if unknown := set(chosen) - set(PARTS):
    sys.exit(f"no benchmark called {', '.join(unknown)}; choose from {', '.join(PARTS)}")
with tempfile.TemporaryDirectory() as scratch:
    bench = Bench(Path(shared).resolve(), Path(scratch))
    bench.seenit("doctor", "--download")
    for name in [name for name in PARTS if name in chosen or not chosen]:  # `watch` must come first.
        print(f"\n== {name}: {PARTS[name].__doc__}", flush=True)
        PARTS[name](bench)

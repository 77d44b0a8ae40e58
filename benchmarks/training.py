"""The CPU recipes, on their practice data. The control agent's is tuned on the `dev` households, never on `test`."""

import json
import time
from pathlib import Path

from benchmarks.common import table
from seenit.train import train_control

SEEDS = 0, 1
CURVE, SMOOTHED = Path("docs/reward.svg"), 5


def rollouts(bench):
    """a step of DAPO with shared prefixes, beside the same step as TRL takes it"""
    train_control(_recipe(bench, "dapo = { steps = 1, updates = 1 }"), out=bench.scratch / "warm")
    compare(bench, bench.scratch / "warm/training/warm-start/model")


def compare(bench, start):
    seconds = {}
    for shared in (True, False):
        # Without sharing, a whole batch at once is mostly padding.
        dapo = f"steps = 1, updates = 1, share_prefixes = {json.dumps(shared)}" + ("" if shared else ", at_once = 4")
        out = bench.scratch / f"dapo-{shared}"
        train_control(_recipe(bench, f'model = "{start}"\nwarm_start = false\ndapo = {{ {dapo} }}'), out=out)
        *steps, whole = json.loads((out / "training/dapo/history.json").read_text())["log_history"]
        seconds["shared prefixes" if shared else "TRL's own"] = whole["train_runtime"] / len(steps)
    table(("", "seconds a step"), *seconds.items(), ("ratio", seconds["TRL's own"] / seconds["shared prefixes"]))


def control(bench):
    """`seenit train control --recipe cpu`, with two seeds"""
    results = {seed: _trained(bench, "control", seed) for seed in SEEDS}
    columns = "untrained", "warm_start", "trained", "questions", "minutes"
    table(("seed", *columns), *((str(seed), *(str(each[name]) for name in columns)) for seed, each in results.items()))
    plot({seed: each["rewards"] for seed, each in results.items()})


def memorize(bench):
    """`seenit train memorize --recipe cpu`"""
    result = _trained(bench, "memorize", 0)
    table(("", *result["trained"]), *((name, *result[name].values()) for name in ("untrained", "trained")))
    print(f"{result['clips']} held-out clips, {result['minutes']} minutes")


def plot(rewards):
    import numpy as np
    from matplotlib import pyplot

    pyplot.rcParams["svg.fonttype"] = "none"
    figure, axes = pyplot.subplots(figsize=(7, 3), layout="constrained")
    for seed, each in rewards.items():
        means = np.convolve(each, np.ones(SMOOTHED) / SMOOTHED, "valid")
        (line,) = axes.plot(range(SMOOTHED, len(each) + 1), means, label=f"seed {seed}")
        axes.plot(range(1, len(each) + 1), each, color=line.get_color(), alpha=0.2, linewidth=0.8)
    axes.set(xlabel=f"round of sampling (bold: mean of {SMOOTHED})", ylabel="reward of all rollouts", ylim=(0, 1))
    axes.legend(frameon=False, loc="lower right")
    axes.spines[["top", "right"]].set_visible(False)
    figure.savefig(CURVE, metadata={"Date": None, "Creator": None})


def _recipe(bench, control):
    (file := bench.scratch / "recipe.toml").write_text(f'extends = "cpu"\n[control]\ntest_examples = 1\n{control}')
    return file


def _trained(bench, agent, seed):
    began = time.perf_counter()
    printed = bench.seenit("train", agent, "--seed", str(seed), "--out", bench.scratch / f"{agent}-{seed}", "--json")
    return json.loads(printed.stdout) | {"minutes": round((time.perf_counter() - began) / 60, 1)}

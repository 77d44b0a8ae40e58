import json
import os
import subprocess
import sys
import time

import psutil

from benchmarks.common import STAND_INS, table

# seenit's stages under the baseline's names.
STAGES = {"decode": "decode", "faces": "faces", "speech": "speech", "voices": "voices", "scenes": "scenes"}
STAGES |= {"facts": "conclusions", "screen": "screen", "surroundings": "places, objects"}
STAGES |= {"names": "names", "text": "text", "store": "store"}
# Importing seenit tunes the runtimes through these. The baseline must run on stock settings.
TUNING = ("OMP_WAIT_POLICY", "THP_MEM_ALLOC_ENABLE")


def run(bench):
    """the whole `seenit watch` process against the plain pipeline, on the conclave clips"""
    folder = bench.data / "video/conclave"
    models = ["--whisper", bench.stock_whisper, "--voice", STAND_INS / "campplus.onnx"]
    plain_pipeline = [sys.executable, bench.shared / "baselines/plain_pipeline.py", *models, *sorted(folder.iterdir())]
    output, _, _, plain_peak = measured(plain_pipeline)
    plain = json.loads(output)
    _, log, seconds, peak = measured(bench.command("watch", folder, "--timings", memory="conclave"))
    ours = json.loads(log.splitlines()[-1])
    with bench.memory("conclave") as memory:
        events = memory.timeline()
        facts = sum(source.memories for source in memory.sources()) - len(events)
    queued = [
        check
        for check in json.loads(bench.seenit("doctor", "--json", memory="conclave").stdout)
        if check["subject"] == "queue"
    ]
    table(
        ("seconds", "plain", "seenit"),
        *((name, plain.get(name, "-"), float(ours.get(stage, 0))) for stage, name in STAGES.items()),
        ("(of which loading models)", "not counted", ours["loading"]),
        ("total, by the clock", plain["total"], seconds),
        ("peak memory, GB", plain_peak, peak),
    )
    print("seenit's stages overlap, so they add up to more than its total.")
    counts = {sense: sum(event.sense == sense for event in events) for sense in ("scene", "screen", "speech")}
    print(f"seenit made {counts['scene']} scene events, {facts} facts, {counts['screen']} screen readings and ", end="")
    print(f"{counts['speech']} sentences; {'some' if queued else 'no'} conclusions are left in the queue.")
    print(f"seenit is {plain['total'] / seconds:.2f} times as fast (target: 3).")


def measured(command):
    """Output, log, seconds and peak memory in GB."""
    environment = {name: value for name, value in os.environ.items() if name not in TUNING}
    start, peak = time.perf_counter(), 0
    process = psutil.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True, env=environment)
    while True:
        try:
            output, log = process.communicate(timeout=0.1)
            break
        except subprocess.TimeoutExpired:
            peak = max(peak, process.memory_info().rss)
    if process.returncode:
        sys.exit(log)
    return output, log, time.perf_counter() - start, peak / 1e9

import math
import os
import threading
import time
from datetime import datetime

import jiwer
import numpy as np
import psutil

from benchmarks.common import MODELS, table
from benchmarks.programme import programme
from seenit.words import terms
from tests.broadcast import media_server, playing, until
from tests.serving import serving

MINUTES = int(os.environ.get("LIVE_MINUTES", "20"))
CUT_SECONDS = 20
# A line that is not found by then counts as never found.
PATIENCE_SECONDS = 60
LOOK_SECONDS = 0.25
SLACK_SECONDS = 1.5


def run(bench):
    """a real RTSP stream at its true rate into `seenit serve`, cut once, and searched over HTTP meanwhile"""
    video, wav, lines = programme(bench, 60 * MINUTES)
    cut = next(line.start - 0.25 for line in lines if line.start > 30 * MINUTES)
    config = MODELS[os.environ.get("LIVE_MODELS", "unconfigured")]
    with (
        media_server(bench.scratch) as server,
        serving(bench.scratch / "live.db", config, "--watch", f"camera={server.rtsp}") as served,
    ):
        listener = Listener(served)
        with playing(video, server.rtsp) as zero:
            listener.expect(
                line._replace(start=zero + line.start, end=zero + line.end) for line in lines if line.end < cut
            )
            time.sleep(zero + cut - time.time())
        time.sleep(CUT_SECONDS)
        with playing(video, server.rtsp, cut) as resumed:
            until(lambda: served.client.get("/api/live").json()[0]["status"] == "live")
            back, reopened = time.time() - resumed, time.time() - zero - cut - CUT_SECONDS
            listener.expect(
                each._replace(start=resumed + each.start, end=resumed + each.end) for each in lines if each.start > back
            )
            time.sleep(resumed + 60 * MINUTES + 1 - time.time())
        listener.finish()
        heard = served.client.get("/api/timeline", params={"sense": "speech", "limit": 1000}).json()
        gaps = [
            round((datetime.fromisoformat(gap["until"]) - datetime.fromisoformat(gap["at"])).total_seconds(), 1)
            for gap in served.client.get("/api/gaps").json()[:-1]  # The last is the programme's end.
        ]
    _report(listener)
    print(f"cut for {CUT_SECONDS} s, live again {reopened:.1f} s after it came back; gaps: {gaps}")
    with bench.memory("live", config) as memory:
        store = memory._store
        print("languages heard:", *memory.sources()[0].languages)
        clips = store.sources.clip_ids(store.sources.all()[0].id)
        ran = [sense for clip in clips for sense in store.sources.senses_run(clip)]
        print(f"of {len(clips)} clips:", {sense: ran.count(sense) for sense in sorted(set(ran))}, end=" ")
        print(f"with facts still queued for {len(store.sources.queued())}; {store.kept.size() / 1e6:.0f} MB kept")
    with bench.memory("recorded", config) as memory:
        memory.watch(wav, senses="speech")
        filed = _errors([line.text for line in lines], [hit.text for hit in memory.timeline()])
    live = _errors([line.text for line in lines if line.end < cut or line.start > back], [hit["text"] for hit in heard])
    print(f"word error rate: {live:.1f}% live, {filed:.1f}% for the same sound as a file")


class Listener:
    """Searches for each line from the moment that it begins, as a user would, and notes when it is found."""

    def __init__(self, served):
        self.served, self.began = served, time.time()
        self.pending, self.opened, self.whole, self.searches, self.samples = [], {}, {}, [], []
        self._ending = False
        self._thread = threading.Thread(target=self._run)
        self._thread.start()

    def expect(self, lines):
        self.pending += lines

    def finish(self):
        self._ending = True
        self._thread.join()

    def _run(self):
        while self.pending or not self._ending:
            # Two at a time keep a line that was misheard from holding up the rest.
            begun = [line for line in self.pending if line.start < time.time()]
            for line in begun[:1] + [line for line in begun[1:] if line not in self.opened][:1]:
                self._search(line)
            if time.time() - self.began > 10 * len(self.samples):
                self._sample()
            time.sleep(LOOK_SECONDS)

    def _search(self, line):
        start = time.perf_counter()
        hits = self.served.client.get("/api/search", params={"q": line.text, "k": 10}).raise_for_status().json()
        self.searches.append(time.perf_counter() - start)
        spans = [
            (at, at + hit["end"] - hit["start"], hit["text"])
            for hit in hits
            if hit["sense"] == "speech"
            and line.start - SLACK_SECONDS < (at := datetime.fromisoformat(hit["at"]).timestamp()) < line.end
            and set(terms(hit["text"])) & set(terms(line.text))
        ]
        now = time.time()
        if any(at < line.start + SLACK_SECONDS for at, _, _ in spans):
            self.opened.setdefault(line, now - line.start)
        found = any(end > line.end - SLACK_SECONDS for _, end, _ in spans)
        if found or now > line.end + PATIENCE_SECONDS:
            self.whole[line] = now - line.end if found else math.inf
            self.opened.setdefault(line, now - line.start if found else math.inf)
            self.pending.remove(line)

    def _sample(self):
        server = psutil.Process(self.served.process.pid)
        (source,) = self.served.client.get("/api/live").json()
        processes = (server, *sorted(server.children(), key=psutil.Process.nice))
        held = (process.memory_info().rss / 1e9 for process in processes)
        self.samples.append((time.time(), source["lag"], source["queued"], *held))


def _report(listener):
    def spread(values):
        return np.percentile(list(values), (50, 95, 100), method="higher").tolist()

    table(
        ("", "count", "median", "95th", "most"),
        ("a line's end to found, s", len(listener.whole), *spread(listener.whole.values())),
        ("its first word to found, s", len(listener.opened), *spread(listener.opened.values())),
        ("search over HTTP, ms", len(listener.searches), *spread(1000 * each for each in listener.searches)),
    )
    rows = [("until minute", "end to found, 95th", "most lag, s", "most clips queued", "GB: server", "ears", "rest")]
    for part in np.array_split(np.array(listener.samples), min(5, MINUTES)):
        delays = [delay for line, delay in listener.whole.items() if part[0, 0] - 10 < line.end <= part[-1, 0]]
        lag, queued = part[:, 1:3].max(axis=0).tolist()
        memory = np.median(part[:, 3:], axis=0).tolist()
        rows.append((round((part[-1, 0] - listener.began) / 60), spread(delays or [0])[1], lag, int(queued), *memory))
    table(*rows)
    for line in (line for line, delay in listener.whole.items() if math.isinf(delay)):
        print("never found:", line.text)


def _errors(said, heard):
    return 100 * jiwer.wer(*(" ".join(terms(" ".join(texts))) for texts in (said, heard)))

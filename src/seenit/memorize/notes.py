"""`remember`: text that a program hands over."""

import time
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

from seenit.errors import InputError
from seenit.memorize.job import Job, Run
from seenit.observations import Event
from seenit.results import Report
from seenit.sources.items import Item


def remember(run: Run, items: Iterable[Mapping[str, Any]]) -> list[Report]:
    if isinstance(items, str | Mapping):
        raise InputError('remember takes a list of items, such as [{"text": "..."}]')
    now = time.time()
    events: dict[str, list[Event]] = defaultdict(list)
    # Every item is read before any is stored, so one bad item leaves the memory as it was.
    for item in [Item.read(item, f"item {number}") for number, item in enumerate(items, 1)]:
        events[item.source].append(replace(item.event(spoken=False), at=now if item.at is None else item.at))
    store, senses, jobs = run.store, run.senses, []
    for label, group in events.items():
        with store.writing():
            known = [source.id for source in store.sources.named(label, "notes")]
            source_id = known[0] if known else store.sources.add(label, "notes", min(e.at or 0 for e in group))
            store.sources.finish(source_id, senses)
        jobs.append(Job(run, label, source_id))
        jobs[-1].write_text(source_id, group, senses)
    return [job.finish(facts="facts" in senses) for job in jobs]

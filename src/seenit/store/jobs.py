"""The queue of files and folders that are to be watched in the background."""

import json
import time
from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from seenit.results import JobStatus, Report
from seenit.store.database import Database
from seenit.times import local_time

ENDED_JOBS_KEPT = 100
_OPEN = "status IN ('queued', 'running')"


class Jobs:
    def __init__(self, database: Database) -> None:
        self._db = database

    def add(self, source: str, options: dict[str, Any]) -> JobStatus:
        """The same job is not queued twice."""
        asked = json.dumps(options, sort_keys=True)
        same = self._where("status = 'queued' AND source = ? AND options = ?", source, asked)
        return (same or self._where("id = ?", self._db.insert("jobs", source=source, options=asked, at=time.time())))[0]

    def all(self) -> list[JobStatus]:
        return self._where("1")

    def open(self) -> list[JobStatus]:
        return self._where(_OPEN)

    def first(self) -> tuple[int, str, dict[str, Any]] | None:
        """One that was running when its process stopped is taken up again."""
        rows = self._db.run(f"SELECT id, source, options FROM jobs WHERE {_OPEN} ORDER BY id LIMIT 1")
        return (rows[0][0], rows[0][1], json.loads(rows[0][2])) if rows else None

    def advance(self, job_id: int, stage: str | None, progress: float | None) -> None:
        self._db.run(
            "UPDATE jobs SET status = 'running', stage = ?, progress = ? WHERE id = ?", stage, progress, job_id
        )

    def end(self, job_id: int, reports: Sequence[Report]) -> None:
        status = "failed" if any(report.error for report in reports) else "done"
        sql = "UPDATE jobs SET status = ?, stage = NULL, progress = 1, reports = ? WHERE id = ?"
        self._db.run(sql, status, json.dumps(list(map(asdict, reports))), job_id)
        old = f"SELECT id FROM jobs WHERE NOT {_OPEN} ORDER BY id DESC LIMIT -1 OFFSET ?"
        self._db.run(f"DELETE FROM jobs WHERE id IN ({old})", ENDED_JOBS_KEPT)

    def _where(self, condition: str, *values: Any) -> list[JobStatus]:
        sql = f"SELECT id, source, status, at, stage, progress, reports FROM jobs WHERE {condition} ORDER BY id DESC"
        return [
            JobStatus(number, source, status, local_time(at), stage, progress, [Report(**r) for r in json.loads(told)])
            for number, source, status, at, stage, progress, told in self._db.run(sql, *values)
        ]

"""Adding an export to a memory, in one transaction."""

from contextlib import suppress
from pathlib import Path

from seenit.config import Role
from seenit.errors import SeenitError
from seenit.exchange import jsonl
from seenit.exchange.copying import Copy
from seenit.exchange.fields import VectorSizes
from seenit.exchange.matching import Match
from seenit.exchange.overlap import Overlap
from seenit.exchange.trust import Trust
from seenit.likeness import Scale
from seenit.memorize.job import Run
from seenit.memorize.writer import SIGHTING_KINDS
from seenit.people.matching import Matcher, reconsider
from seenit.people.ties import tie_clip
from seenit.results import Report
from seenit.store import Store
from seenit.store.embeddings import Space
from seenit.store.sources import StoredSource
from seenit.wording import counted


def load(run: Run, path: Path) -> list[Report]:
    memory = run.store
    with memory.reading():
        vector_sizes = VectorSizes(memory.records.vector_sizes())
    with jsonl.staged(path, vector_sizes, run.progress) as export:
        try:
            with memory.writing(), export.writing():
                reports, notes = _merge(export, memory)
        except BaseException:
            with suppress(SeenitError, OSError), memory.writing():
                memory.kept.sweep()
            raise
    for note in (*notes, *_other_models(run)):
        run.progress.note(note)
    return reports or [Report(str(path), "unchanged", notes=["it holds no source"])]


def _merge(export: Store, memory: Store) -> tuple[list[Report], list[str]]:
    met_before = {kind: memory.entities.models(kind) for kind in SIGHTING_KINDS}
    sources, match = export.sources.all(), Match(export, memory)
    (copy := Copy(export, memory, match)).run()
    gains, ids = memory.records.gains(match.ids.offsets["memories"]), match.ids
    for overlap in match.overlaps.values():
        _carry_on(export, memory, overlap, grew=bool(copy.clips[overlap.theirs.id]))
    if any(met_before.values()) or ids.settled["sightings"]:
        gained = {clip for overlap in match.overlaps.values() for clip in overlap.gained}
        _regroup(memory, gained, ids.offsets["clips"], met_before)
    reports = []
    for source in sources:
        shared = match.overlaps.get(source.id)
        clips = copy.clips[source.id] + (len(shared.gained) if shared else 0)
        memories = gains.get(ids.of("sources", source.id), 0)
        is_news = clips or memories or source.id in copy.corrected or ids.is_new("sources", source.id)
        notes = _notes(memory, match, source)
        if source.id in copy.corrected and not ids.is_new("sources", source.id):
            notes.append("it brought corrections of who is who")
        reports.append(
            Report(source.name, "watched" if is_news else "unchanged", round(source.seconds, 3), clips, memories, notes)
        )
    notes = [f"This memory's own corrections hold against the export's: {each.summary}" for each in match.overruled]
    if jobs := sum(
        row["status"] in ("queued", "running") for row in export.records.rows(export.records.tables()["jobs"])
    ):
        notes.append(f"The export has {counted(jobs, 'file', 'files')} still to watch. An import queues none.")
    return reports, notes


def _carry_on(export: Store, memory: Store, overlap: Overlap, *, grew: bool) -> None:
    """Record how far our source has now got, so that watching its file finds nothing missing."""
    theirs, ours = overlap.theirs, overlap.ours
    if not ours:
        return
    for clip_id, senses in overlap.gained.items():
        for sense, done in senses.items():
            memory.sources.mark(clip_id, sense, done=done)
        tie_clip(memory, clip_id)
    if overlap.later and theirs.size and theirs.fingerprint:
        memory.sources.set_content(ours.id, theirs.size, theirs.fingerprint)
        memory.sources.finish(ours.id, theirs.finished)
        memory.markers.set_lines(ours.id, export.markers.lines(theirs.id))
        size = Trust(memory.database.path).size(ours.name, ours.kind, theirs.size)
        memory.records.resize(ours.id, size, theirs.seconds)
    elif grew:
        memory.records.resize(ours.id, ours.size, theirs.seconds)
        memory.markers.set_lines(ours.id, None)
    if theirs.fingerprint == ours.fingerprint and not theirs.finished <= ours.finished:
        memory.sources.finish(ours.id, theirs.finished, None if "speech" in ours.finished else theirs.subtitles)


def _regroup(memory: Store, gained: set[int], last_clip: int, met_before: dict[str, set[str]]) -> None:
    """Match the newcomers against those already known, as if their clips had just been watched."""
    clips = {
        kind: [c for c in memory.sightings.clips_with(kind) if c > last_clip or c in gained] for kind in met_before
    }
    touched = sorted({clip for each in clips.values() for clip in each})
    memory.entities.recount(memory.entities.in_clips(touched))
    for kind, models in met_before.items():
        for model, *scale in memory.entities.scales(kind):
            for clip_id in clips[kind] if model in models else ():
                Matcher(memory, kind, model, Scale(*scale)).revise(clip_id)
    for clip_id in touched if met_before["face"] or met_before["voice"] else ():
        reconsider(memory, clip_id)


def _notes(memory: Store, match: Match, source: StoredSource) -> list[str]:
    if match.ids.is_left_out("sources", source.id):
        return ["it was forgotten, and stays so"]
    overlap, notes = match.overlaps.get(source.id), []
    if overlap and overlap.ours and overlap.ours.name != source.name:
        notes.append(f"the same as {overlap.ours.name}")
    if overlap and overlap.forgotten:
        notes.append("part of it was forgotten, and stays so")
    source_id = match.ids.of("sources", source.id)
    if queued := len({*memory.sources.queued(source_id), *memory.backlog.unread(source_id)}):
        notes.append(f"{counted(queued, 'clip is', 'clips are')} still queued, for `seenit reindex`")
    return notes


def _other_models(run: Run) -> list[str]:
    """Nothing is downloaded or loaded to find this out."""
    store, models, notes = run.store, run.models, []
    roles: dict[Role, str] = {"text": "", "faces": "face", "voices": "voice", "views": "place"}
    for role, kind in roles.items():
        with suppress(SeenitError), store.reading():
            if not (serving := models.ready(role)):
                continue
            if kind and store.sightings.not_embedded_by(kind, serving.identity):
                notes.append(
                    f"Some {role} were embedded by another model, and match no new ones until `seenit reindex`."
                )
            elif not kind and (
                others := store.embeddings.lacking(
                    Space("text", serving.identity), only_english=models.only_english(role)
                )
            ):
                some = counted(len(others), "memory was", "memories were")
                notes.append(f"{some} embedded by another model and match by keyword only until `seenit reindex`.")
    return notes

"""Sending queued clips to the model, several at a time, and storing its replies.

Only the calls run in other threads. A clip leaves the queue in the transaction that stores its reply.
"""

from collections import Counter, defaultdict, deque
from collections.abc import Iterable
from concurrent.futures import FIRST_COMPLETED, Future, wait
from threading import Thread

from seenit.errors import ModelError, SeenitError, SetupError
from seenit.memorize.embedding import vectors_of
from seenit.memorize.large.brief import Brief, state_of
from seenit.memorize.large.reply import Reply
from seenit.memorize.large.schema import schema_for
from seenit.models.protocols import Memorizer
from seenit.models.roles import Models
from seenit.observations import Fact
from seenit.people.roster import Roster
from seenit.people.ties import tie_clip
from seenit.recall.view import Filters, View
from seenit.senses import HEARING
from seenit.store import Store

# Enough to name someone, like one clear address, and less than their own introduction.
NAME_WEIGHT = 0.8
# After so many failures in a row the server is taken to be down, and the rest stays queued untried.
MOST_FAILURES = 4


class Errands:
    """For one call to `watch`, `remember` or `reindex`."""

    def __init__(self, store: Store, models: Models, senses: frozenset[str]) -> None:
        self._store, self._models, self._senses = store, models, senses
        self._model: Memorizer = models["clips"]  # A missing key shows before any work is done.
        self.setting = models.config.models["clips"]
        self._waiting: deque[int] = deque()
        self._offered: set[int] = set()
        self._out: dict[Future[Reply], Brief] = {}
        self._failures = 0
        self._stopped: SeenitError | None = None
        self._proven = False
        self._errors: dict[int, SeenitError] = {}
        self._tallies: dict[int, Counter[str]] = defaultdict(Counter)

    def offer(self, clip_ids: Iterable[int]) -> None:
        """Store the replies that have come, and start more calls. It never waits for one."""
        fresh = [clip_id for clip_id in clip_ids if clip_id not in self._offered]
        if fresh:
            with self._store.writing():
                self._store.backlog.reserve(fresh)
        self._waiting += fresh
        self._offered.update(fresh)
        for call in [call for call in self._out if call.done()]:
            self._receive(self._out.pop(call), call)
        while self._waiting and len(self._out) < self.setting.concurrency and not self._stopped:
            self._send(self._waiting.popleft())

    def pending(self, source_id: int | None) -> int:
        """How many of a source's clips are on their way, or with None of all."""
        under_way = {brief.clip.id for brief in self._out.values()}.union(() if self._stopped else self._waiting)
        return len(under_way if source_id is None else under_way.intersection(self._store.sources.clip_ids(source_id)))

    def wait(self) -> None:
        wait(self._out, return_when=FIRST_COMPLETED)
        self.offer([])

    def start_over(self) -> None:
        """With no call under way: whatever failed may be offered again."""
        self._waiting.clear()
        self._offered, self._failures, self._stopped = set(), 0, None

    def insist(self) -> None:
        """Raise unless the model is at work, before something is erased for it to replace."""
        while not self._proven and self._out:
            self.wait()
        if not self._proven and not self._errors and (reach := getattr(self._model, "reach", None)):
            reach()
        if failure := self._stopped or (None if self._proven else next(iter(self._errors.values()), None)):
            raise ModelError(f"--redo is stopped, so as to replace nothing more: {failure}")

    def account(self, source_id: int | None) -> tuple[Counter[str], SeenitError | None]:
        """For a source, or with None for all: the `clips` read, `events` added and entries `dropped`, and any error."""
        sources = {*self._tallies, *self._errors} if source_id is None else {source_id}
        errors = [self._errors.pop(each) for each in sources if each in self._errors]
        tally = sum((self._tallies.pop(each, Counter()) for each in sources), Counter[str]())
        return tally, errors[0] if errors else self._stopped

    def _send(self, clip_id: int) -> None:
        store = self._store
        with store.reading():
            clip = store.sources.clip(clip_id) if store.backlog.is_unread(clip_id) else None
            brief = clip and Brief(View(store, Roster(store, self._models.config.links), Filters()), clip)
        if not brief or ("scenes" if brief.reels else "facts") not in self._senses:
            return
        if not (brief.reels or brief.lines):
            self._keep(brief, Reply(brief, {"events": []}))
            return
        call: Future[Reply] = Future()
        self._out[call] = brief
        # A pool's threads would hold up the exit after Ctrl-C until their calls had timed out.
        Thread(target=self._call, args=(brief, call), daemon=True).start()

    def _call(self, brief: Brief, call: Future[Reply]) -> None:
        try:
            footage = brief.footage(with_sound=bool(self._senses & HEARING))
            with self._models.running("clips"):
                replied = self._model.memorize(brief.instructions, brief.text, footage, schema_for(brief))
            call.set_result(Reply(brief, replied))
        except Exception as error:  # noqa: BLE001  (It is raised again where the result is read.)
            call.set_exception(error)

    def _receive(self, brief: Brief, call: Future[Reply]) -> None:
        try:
            self._keep(brief, call.result())
            self._failures, self._proven = 0, True
        except (ModelError, SetupError) as error:
            self._errors[brief.clip.source_id] = error
            self._failures += 1
            if isinstance(error, SetupError) or self._failures >= MOST_FAILURES:
                self._stopped = error

    def _keep(self, brief: Brief, reply: Reply) -> None:
        store, clip = self._store, brief.clip
        vectors = vectors_of(store, self._models, [(event.text, event.language) for event in reply.events.values()])
        with store.writing():
            if not store.backlog.is_unread(clip.id) or state_of(store, clip.id) != brief.state:
                return  # Another process has read it meanwhile, or replaced what it held.
            ids = {label: line.id for label, line in brief.lines.items()}
            if brief.reels:
                store.memories.remove_each(each.id for each in store.memories.in_clip(clip.id) if each.written)
                store.backlog.set_footage(clip.id, [])
            began_at = store.sources.get(clip.source_id).began_at
            for (label, event), vector in zip(reply.events.items(), vectors, strict=True):
                ids[label] = store.memories.add_event(clip.id, event, began_at + event.start)
                store.embeddings.put(ids[label], vector)
            for voice, face in reply.equivalences:
                store.sightings.set_votes(voice, "model", {face.id: 1})
            tie_clip(store, clip.id)
            for line, sighting, name in reply.names:
                at = max(line.at, sighting.at)
                store.sightings.vote_name(line.id, sighting.id, name, NAME_WEIGHT, at, by_model=True)
            if "facts" in store.sources.senses_run(clip.id):
                store.sources.mark(clip.id, "facts", done=False)
                facts = (
                    Fact(
                        each.text,
                        not each.negative,
                        tuple(ids[label] for label in each.evidence),
                        matter=each.matter,
                        who=each.who,
                        language=each.language,
                    )
                    for each in reply.conclusions
                )
                store.backlog.propose(clip.id, facts)
        self._tallies[clip.source_id].update(clips=1, events=len(reply.events), dropped=reply.dropped)

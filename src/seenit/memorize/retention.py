"""The retention rule: old events go, unless a fact or a name rests on them."""

import time
from collections import Counter, defaultdict

from seenit.config import Config
from seenit.people.linking import Method
from seenit.people.name_votes import is_placeholder
from seenit.people.roster import Roster
from seenit.progress import Progress
from seenit.store import Store
from seenit.wording import counted

DAY = 24 * 60 * 60
# Every line of a transcript votes for its speaker's name, so only as many votes stay as it takes to keep each name:
# the best for each claim, and where that is too few, each of these numbers in turn.
VOTES_KEPT = (1, 2, 4, 8, 16, 64, 256, 1024)


def apply_retention(store: Store, config: Config, progress: Progress) -> None:
    days, media_days, now = config.retention.days, config.retention.media_days, time.time()
    if days is None and media_days is None:
        return
    with store.writing():
        events = set() if days is None else _unneeded(store, config.links, store.retention.expired(now - days * DAY))
        if events:
            store.entities.prune(store.retention.remove(events))
        frames = 0 if media_days is None else store.retention.remove_frames(now - media_days * DAY)
        shortest = min(filter(None, (days, media_days)))
        unseen = store.retention.remove_footage(now - shortest * DAY)
        store.kept.remove(kept := store.kept.before(now - shortest * DAY))
    for count, one, many, age in (
        (len(events), "event", "events", days),
        (frames, "frame", "frames", media_days),
        (unseen, "clip of queued footage", "clips of queued footage", shortest),
        (len(kept), "kept clip", "kept clips", shortest),
    ):
        if count and age:
            removed = counted(count, one, many)
            progress.note(f"Retention: removed {removed} older than {counted(age, 'day', 'days')}.")
    if (events or frames or unseen) and not store.retention.empty_log():
        progress.note("Another program is reading the memory; what was removed leaves the file when all close it.")


def _unneeded(store: Store, method: Method, expired: set[int]) -> set[int]:
    """Those of the expired events that can go with everyone's name staying as it is."""
    if not expired:
        return expired
    # Among equal votes, one that stays anyway costs nothing.
    grounds = sorted(store.retention.grounds(), key=lambda ground: (-ground.weight, ground.event in expired))
    voted_for = store.retention.lines_voted_for()

    def without(needed: set[int]) -> set[int]:
        # Votes are cast again at `reindex`, and would pass to a bystander if the line that they point at were gone.
        going = expired - needed
        return going - {line for event, line in voted_for if event not in going}

    today: Roster | None = None
    most: dict[int, int] = defaultdict(lambda: VOTES_KEPT[0])
    for more in VOTES_KEPT[1:]:
        taken: Counter[tuple[int, str]] = Counter()
        needed = set()
        for entity, claim, _, event in grounds:
            taken[entity, claim] += 1
            if taken[entity, claim] <= most[entity]:
                needed.add(event)
        if not (going := without(needed)):
            return going
        today = today or Roster(store, method)
        with store.retention.without_names_in(going):
            renamed = {entity for entity, _ in _names(today) ^ _names(Roster(store, method))}
        if not renamed:
            return going
        most |= dict.fromkeys(today.entities_of(today.people_of(renamed)), more)
    return without({ground.event for ground in grounds})


def _names(roster: Roster) -> set[tuple[int, str]]:
    """Someone who was only talked about is forgotten with the talk."""
    names = ((entity, roster.name(roster.person_of(entity))) for entity in roster.kinds)
    return {(e, name) for e, name in names if name and roster.kinds[e] != "mention" and not is_placeholder(name)}

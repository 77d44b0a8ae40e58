"""What a hit or a person looks and sounds like, and what a fact rests on."""

from seenit.memory.core import Core
from seenit.recall.history import history
from seenit.recall.view import Filters
from seenit.results import FactHistory, Media, Sample


class Evidence(Core):
    def play(self, hit: int) -> Media | None:
        """The moment of a hit, by its id, in a form that any browser shows. None for text that has no recording.

        It starts 1.5 s early, ends 3 s late and lasts at most 30 s. Where the recording is gone, it is the frame or
        the sample that the memory holds. Whatever was forgotten within it is black and silent.
        """
        from seenit.recall.playback import Moment

        return Moment(self._store, hit).play()

    def thumbnail(self, hit: int) -> Media | None:
        """A small JPEG of the moment, if it has a picture."""
        from seenit.recall.playback import Moment

        return Moment(self._store, hit).thumbnail()

    def portrait(self, person: str | int) -> Media | None:
        """A JPEG of someone's face, if they have been seen."""
        from seenit.recall import samples

        with self._store.reading():
            return samples.portrait(self._store, self._today(), person)

    def samples(self, person: str | int) -> list[Sample]:
        """A few face crops and speech turns, spread over the person's faces, voices and sources."""
        from seenit.recall import samples

        with self._store.reading():
            return samples.of_person(self._store, self._today(), person)

    def sample(self, sample: int) -> Media | None:
        """The picture or sound of one of `samples`, by its id."""
        from seenit.recall import samples

        return samples.by_id(self._store, sample)

    def history(self, fact: int) -> FactHistory:
        """A fact's evidence, what it replaced and what replaced it, by its id."""
        view = self._view(Filters())
        with self._store.reading():
            return history(view, fact)

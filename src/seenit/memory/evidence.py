"""What a hit or a person looks and sounds like, and what a fact rests on."""

from seenit.memory.core import Core
from seenit.results import FactHistory, Media, Sample


class Evidence(Core):
    def play(self, hit: int) -> Media | None:
        """The moment of a hit, by its id, in a form that any browser shows. None for text that has no recording."""
        raise NotImplementedError

    def thumbnail(self, hit: int) -> Media | None:
        """A small JPEG of the moment, if it has a picture."""
        raise NotImplementedError

    def portrait(self, person: str | int) -> Media | None:
        """A JPEG of someone's face, if they have been seen."""
        raise NotImplementedError

    def samples(self, person: str | int) -> list[Sample]:
        """A few face crops and speech turns, spread over the person's faces, voices and sources."""
        raise NotImplementedError

    def sample(self, sample: int) -> Media | None:
        """The picture or sound of one of `samples`, by its id."""
        raise NotImplementedError

    def history(self, fact: int) -> FactHistory:
        """A fact's evidence, what it replaced and what replaced it, by its id."""
        raise NotImplementedError

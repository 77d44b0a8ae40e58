import shutil
from contextlib import ExitStack

import pytest

from seenit import Memory
from seenit.memorize.worth import Worth
from tests import scripted
from tests.browser.visiting import MARKUP, Visit, chromium
from tests.filming import film, photo, recording
from tests.serving import serving


@pytest.fixture(scope="package")
def browser():
    if not shutil.which("chromium"):
        pytest.skip("chromium is not on PATH")
    with chromium() as launched:
        yield launched


@pytest.fixture(scope="package")
def config(tmp_path_factory):
    path = tmp_path_factory.mktemp("config") / "seenit.toml"
    path.write_text(scripted.CONFIG, encoding="utf-8")
    return path


@pytest.fixture(scope="package")
def household(browser, config, tmp_path_factory):
    """A memory with a source of every kind, a fact that was replaced, and markup wherever text can come in."""
    folder = tmp_path_factory.mktemp("household")
    shots = (scripted.NORA_HELLO, "red"), (scripted.BEN_CLOCKS, "green captioned"), (scripted.NORA_BEES, "red")
    notes = [
        {"text": "My key is in the drawer.", "speaker": "Ida", "at": "2026-03-04T08:00", "source": "notes"},
        {"text": "My key moved to the shed.", "speaker": "Ida", "at": "2026-03-05T08:00", "source": "notes"},
    ]
    diary = [
        {"text": f"Entry {number}.", "at": f"2026-02-{1 + number // 10:02}T10:0{number % 10}", "source": "diary"}
        for number in range(120)
    ]
    transcript = folder / "<img src=x onerror=alert(1)>.jsonl"
    transcript.write_text(f'{{"text": "{MARKUP} said {MARKUP}", "speaker": "<i>Eve</i>", "start": 1, "end": 2}}\n')
    with pytest.MonkeyPatch.context() as patch, Memory(folder / "memory.db", config=config) as memory:
        patch.setattr(Worth, "_fitted", lambda self, texts: [1.0] * len(texts))
        memory.watch(film(folder / "chat.mp4", *shots), at="2026-03-02T09:00")
        memory.watch(recording(folder / "radio.wav", scripted.NARRATOR, seconds=4), at="2026-03-03T09:00")
        memory.watch(photo(folder / "stranger.jpg", "blue"), at="2026-03-03T12:00")
        memory.watch(transcript, at="2026-03-06T09:00")
        memory.remember(notes)
        memory.remember(diary, facts=False)
    return folder / "memory.db"


@pytest.fixture(scope="package")
def shared(household, config, tmp_path_factory):
    """A server for the tests that leave the memory as they found it."""
    with serving(shutil.copy(household, tmp_path_factory.mktemp("shared")), config) as served:
        yield served


@pytest.fixture
def opened():
    """Pages are closed before their servers are, or they would complain of it."""
    with ExitStack() as stack:
        yield stack.enter_context


@pytest.fixture
def own(opened, household, config, tmp_path):
    return opened(serving(shutil.copy(household, tmp_path), config))


@pytest.fixture
def visit(opened, browser):
    """Open a server's page. Afterwards there must have been no console error, and no request to anywhere else."""
    return lambda served, **options: opened(Visit(browser, served, **options))

import shutil
from contextlib import ExitStack

import pytest

from seenit import Memory
from seenit.memorize.worth import Worth
from seenit.paths import clips_folder
from tests import scripted
from tests.exchange.household import furnish


@pytest.fixture(scope="session")
def furnished(tmp_path_factory):
    """A folder with a memory, its sources, and its export. Leave it as it is."""
    folder = tmp_path_factory.mktemp("furnished")
    (folder / "seenit.toml").write_text(scripted.CONFIG, encoding="utf-8")
    with pytest.MonkeyPatch.context() as patch, Memory(folder / "home.db", config=folder / "seenit.toml") as memory:
        patch.setattr(Worth, "_fitted", lambda self, texts: [1.0] * len(texts))
        furnish(memory, folder)
        memory.export(folder / "home.jsonl")
    return folder


@pytest.fixture
def another(configure, tmp_path):
    with ExitStack() as stack:
        yield lambda name="other": stack.enter_context(Memory(tmp_path / f"{name}.db", config=configure()))


@pytest.fixture
def home(furnished, another, tmp_path):
    """A copy of the furnished memory."""
    shutil.copytree(
        clips_folder(furnished / "home.db"), clips_folder(shutil.copy(furnished / "home.db", tmp_path / "home.db"))
    )
    return another("home")

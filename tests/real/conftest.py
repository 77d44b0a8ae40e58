from pathlib import Path

import pytest

from seenit import Memory
from tests.real.llama import TEXT, VISION, serving


@pytest.fixture(scope="session")
def stand_ins():
    config = Path(__file__).parents[2] / ".cache/stand-ins/seenit.toml"
    if not config.exists():
        pytest.skip("run `make stand-ins` first")
    return config


@pytest.fixture(scope="session")
def real(stand_ins, tmp_path_factory):
    """One memory for many tests, so that the models load once. Tests keep to their own sources."""
    with Memory(tmp_path_factory.mktemp("real") / "memory.db", config=stand_ins) as memory:
        yield memory


@pytest.fixture
def llama():
    with serving(*TEXT, "--n-predict", "80") as url:
        yield url


@pytest.fixture(scope="module")
def llama_vision():
    with serving(*VISION, "--n-predict", "600") as url:
        yield url

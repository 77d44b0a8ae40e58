from pathlib import Path

import pytest

from tests.interfaces.http.support import populate
from tests.serving import serving


@pytest.fixture(scope="session")
def served(tmp_path_factory):
    """One server for the tests that leave its memory as they found it."""
    folder = tmp_path_factory.mktemp("served")
    memory, config = populate(folder)
    with (
        (folder / "log").open("w") as log,
        serving(memory, config, "--allow-host", "Seenit.test", stderr=log) as served,
    ):
        served.folder, served.config, served.log = folder, config, Path(log.name)
        yield served


@pytest.fixture
def client(served):
    return served.client

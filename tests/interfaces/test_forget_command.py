import json

import pytest
from typer.testing import CliRunner

from seenit.errors import UsageError
from seenit.interfaces import forget
from seenit.interfaces.cli import app


@pytest.fixture(autouse=True)
def two_lines(memory):
    memory.remember([{"speaker": "Nora", "text": "I keep bees."}, {"speaker": "Ben", "text": "Hello."}])


def run(*arguments, answer=None):
    return CliRunner().invoke(app, ["forget", *arguments], input=answer)


def test_without_a_terminal_it_only_shows_what_would_go(memory):
    result = run("--person", "Nora", "--json", answer="y\n")
    assert isinstance(result.exception, UsageError)
    assert "--yes" in str(result.exception)
    assert (json.loads(result.stdout)["erased"], len(memory.timeline())) == (False, 2)


@pytest.mark.parametrize(("answer", "left"), [("y\n", 1), ("\n", 2)])
def test_in_a_terminal_it_asks(memory, monkeypatch, answer, left):
    monkeypatch.setattr(forget, "_in_a_terminal", lambda: True)
    result = run("--person", "Nora", answer=answer)
    assert "cannot be undone" in result.stderr
    assert (result.exit_code, len(memory.timeline())) == (0, left)


def test_yes_erases_without_asking(memory):
    first, second = (str(hit.id) for hit in memory.timeline())
    erasure = json.loads(run("--id", first, "--id", second, "--yes", "--json").stdout)
    assert (erasure["erased"], erasure["events"], memory.timeline()) == (True, 2, [])

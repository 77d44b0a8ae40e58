import json

import pytest

from seenit import Memory
from seenit.train import make_data
from tests import scripted, tiny
from tests.filming import film

SAID = {
    "monday": [("Nora", "I keep bees."), ("Ben", "I repair clocks."), ("Ida", "My brother is Ben.")],
    "friday": [("Tom", "I play the cello."), ("Tom", "I have a secret parrot.")],
}
QUESTIONS = [
    {"question": "What does Nora keep?", "answer": "bees"},
    {"question": "What does Ben repair?", "answer": "clocks", "wrong": ["bees"]},
    {
        "question": "What does the brother of Ida do?",
        "answer": "clocks",
        "searches": [
            {"query": "Who is Ida's brother?", "finds": ["My brother is Ben."]},
            {"query": "What does Ben repair?", "finds": ["I repair clocks."]},
        ],
    },
    {"question": "What does Tom play?", "answer": "cello", "split": "test"},
    {"question": "What does Tom drive?", "answer": None, "split": "test"},
]


@pytest.fixture(scope="session")
def chat_model(tmp_path_factory):
    return tiny.chat_model(tmp_path_factory.mktemp("chat"))


@pytest.fixture
def asked(tmp_path, configure):
    """A folder of data for the control agent."""
    folder = tmp_path / "asked"
    with Memory(folder / "memory.db", config=configure()) as memory:
        for day, lines in SAID.items():
            memory.remember([{"speaker": who, "text": text, "source": day} for who, text in lines], facts=False)
    (folder / "splits.json").write_text(json.dumps({"monday": "train", "friday": "test"}))
    (folder / "questions.jsonl").write_text("\n".join(map(json.dumps, QUESTIONS)))
    return folder


@pytest.fixture
def films(tmp_path):
    hello, bees = (scripted.NORA_HELLO, "red"), (scripted.NORA_BEES, "red")
    shots = {
        "first": (hello, bees, bees),
        "second": ((scripted.BEN_CLOCKS, "green"), (scripted.NARRATOR, "red silent")),
    }
    return [film(tmp_path / f"{name}.mp4", *each) for name, each in shots.items()]


@pytest.fixture
def demonstrated(tmp_path, films, configure):
    """A folder of data for the memory writer."""
    make_data(films, out=tmp_path / "data", config=configure())
    return tmp_path / "data"


@pytest.fixture
def recipe(tmp_path):
    def write(text):
        (tmp_path / "recipe.toml").write_text(f'extends = "cpu"\n{text}')
        return tmp_path / "recipe.toml"

    return write

import json

import pytest

from seenit import Memory, UsageError
from seenit.control.asker import Asker
from seenit.recall.view import Filters
from tests.control.test_chat import says
from tests.filming import film, portrait
from tests.scripted import BEN_CLOCKS, NORA_BEES


@pytest.fixture(scope="module")
def nora():
    with Memory(":memory:") as memory:
        view = memory._view(Filters())
        asker = Asker(view, view.roster, 1)
    asker.name = "Nora"
    return asker


@pytest.mark.parametrize(
    ("asked", "meant"),
    [
        ("What instrument do I play?", "What instrument does Nora play?"),
        ("Am I allergic to anything?", "Is Nora allergic to anything?"),
        ("Haven’t I paid? Can't I swim?", "Hasn't Nora paid? Can't Nora swim?"),
        ("Do I have a car?", "Does Nora have a car?"),
        ("What do my parents do?", "What do Nora's parents do?"),
        ("Which books that I've read are mine?", "Which books that Nora has read are Nora's?"),
        ("Where is the cake i really like?", "Where is the cake Nora really likes?"),
        ("Where do Tom and I live?", "Where do Tom and Nora live?"),
        ("What did Tom tell me?", "What did Tom tell Nora?"),
        ("Tell me about myself.", "Tell me about Nora."),
        ("Can you remind me what I'm allergic to?", "Can you remind me what Nora is allergic to?"),
        ("Bring me a drink.", "Bring Nora a drink."),
        ('Did I say "I love my job" to our boss?', 'Did Nora say "I love my job" to our boss?'),
        ("Who said 'it's my turn' to me?", "Who said 'it's my turn' to Nora?"),
        ("What do we need?", None),
        ("Who saw My Fair Lady, the mine or World War I?", None),
    ],
)
def test_an_english_question_gets_the_name(nora, asked, meant):
    assert nora.named_in(asked, "en") == (meant or asked)


@pytest.mark.parametrize(
    ("language", "asked", "meant"),
    [
        ("zh", "我的钥匙在哪里？", "Nora的钥匙在哪里？"),
        ("zh", "告诉我，我说过“我很累”吗？", "告诉我，Nora说过“我很累”吗？"),
        ("zh", "我们需要什么？", None),
        ("es", "¿Dónde está mi llave?", "Nora: ¿Dónde está mi llave?"),
        ("es", "¿Quién dijo «mi llave»?", None),
        ("fr", "Qu'est-ce que j'aime ?", "Nora: Qu'est-ce que j'aime ?"),
        ("de", "Wo ist der Schlüssel?", None),
    ],
)
def test_another_language_is_steered_only_in_the_first_person(nora, language, asked, meant):
    assert nora.named_in(asked, language) == (meant or asked)


@pytest.fixture
def keepers(memory):
    items = [("Nora", "I keep bees."), ("Ben", "I keep goats.")]
    memory.remember({"speaker": speaker, "text": text, "at": "2026-03-02"} for speaker, text in items)
    return memory


def test_each_asker_gets_their_own_answer(keepers):
    assert [keepers.ask("what do i keep", asker=who).answer for who in ("Nora", "Ben")] == ["bees", "goats"]
    assert keepers.ask("Do you know who I am?", asker="Ben").answer == "Ben"
    assert keepers.ask("What does Ben keep?", asker="Nora").answer == "goats"
    assert keepers.ask("What do I keep?", asker="Nora", before="2026-03-01").answer is None
    with pytest.raises(UsageError, match="nobody is known as 'Zed'"):
        keepers.ask("What do I keep?", asker="Zed")


@pytest.mark.parametrize("other", ["Sam", "Sam Okri"])
def test_a_namesake_is_not_taken_for_the_asker(keepers, other):
    keepers.name(1, "Sam")
    keepers.name(2, other)
    everyone = keepers.people()
    assert [keepers.ask("What do I keep?", asker=who).answer for who in (1, 2)] == ["bees", "goats"]
    assert keepers.ask(f"What does {other} keep?", asker=1).answer == "goats"
    assert keepers.people() == everyone


def test_whoever_was_identified_is_meant_though_nameless(memory, tmp_path):
    memory.watch(film(tmp_path / "a.mp4", (NORA_BEES, "red"), (BEN_CLOCKS, "green")), senses="faces,voices,speech")
    (asker,) = memory.identify(image=portrait("green", 0))
    answer = memory.ask("What do I repair?", asker=asker)
    assert (answer.answer, answer.steps[0].query) == ("clocks", f"What does Person {asker.id} repair?")
    assert memory.ask("What's my name?", asker=asker).answer is None


def test_i_last_saw_what_the_camera_did(memory, tmp_path):
    memory.watch(film(tmp_path / "a.mp4", (NORA_BEES, "red cup-left")))
    for question in ("Where did I last see the cup?", "Where is my cup?"):
        assert memory.ask(question, asker=memory.people()[0]).answer == "On the table."


@pytest.mark.parametrize("setting", ["", 'protocol = "text"'])
def test_a_model_on_a_server_is_asked_by_name(keepers, configure, server, setting):
    server.respond = lambda request: says("Goats.")
    with Memory(config=configure(answers=f"{server.setting}\n{setting}")) as served:
        answer = served.ask("What do I keep?", asker="Ben")
    assert answer.steps[0].query == "What does Ben keep?"
    assert "Question: What does Ben keep?" in str(json.loads(server.requests[-1].body)["messages"])

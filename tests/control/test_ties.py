import pytest

from seenit.kinship import counterparts


def talk(memory, *turns):
    memory.remember(
        {"speaker": speaker, "text": text, "at": f"2026-03-02T09:00:{second:02}"}
        for second, (speaker, text) in enumerate(turns)
    )


@pytest.mark.parametrize(
    ("said", "told"),
    [
        ("And she's my aunt.", "Nora is Ben's aunt"),
        ("You're my best friend.", "Nora is Ben's best friend"),
        ("I'm her little brother.", "Ben is Nora's little brother"),
        ("Thanks, Mum.", "Nora is Ben's mother"),
        ("My sister Nora is here.", "Nora is Ben's sister"),
    ],
)
def test_a_relation_is_of_whoever_was_meant(memory, said, told):
    talk(memory, ("Nora", "Come in and sit down."), ("Ben", said))
    assert memory.ask("What is the relationship between Nora and Ben?").answer == told


def test_a_relation_is_not_known_before_it_was_said(memory):
    talk(memory, ("Nora", "Come in."), ("Ben", "Good morning."), ("Ben", "My sister Nora is here."))
    answer = memory.ask("What is the relationship between Nora and Ben?", before="2026-03-02T09:00:02")
    assert "sister" not in (answer.answer or "")


def test_someone_elses_relative_makes_no_tie(memory):
    talk(memory, ("Nora", "Come in and sit down."), ("Ben", "That is my aunt's car."))
    assert "Ben's aunt" not in (memory.ask("How are Nora and Ben related?").answer or "")


def test_what_one_says_of_oneself_is_no_answer_about_another(memory):
    talk(memory, ("Nora", "The kettle is on."), ("Ben", "I drink cocoa."))
    assert memory.ask("What does Ben drink?").answer == "cocoa"
    assert memory.ask("What does Nora drink?").answer is None


def test_relations_have_counterparts():
    assert "nephew" in counterparts("Auntie") and "mother" in counterparts("son")
    assert counterparts("best friend") == {"friend"}

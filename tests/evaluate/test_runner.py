import json

import pytest

from seenit import Memory
from seenit.errors import SetupError
from seenit.evaluate import evaluate
from seenit.evaluate.marking import FAILURES_IN_A_ROW
from seenit.evaluate.systems.agents import Seenit
from tests import providers, scripted

BEES, CLOCKS = ("Where does Nora keep bees?", "roof"), ("What does someone repair?", "clocks")


@pytest.fixture
def ask(tmp_path, chat, configure):
    def run(*questions, systems="seenit", source=chat, config=None, **options):
        rows = [{"question": text, "answer": answer, **dict(*more)} for text, answer, *more in questions]
        rows = [row | ({"source": str(source)} if source else {}) for row in rows]
        (file := tmp_path / "questions.jsonl").write_text("\n".join(map(json.dumps, rows)))
        return evaluate(file, systems, out=tmp_path / "out", config=config or configure(), **options).trials

    return run


@pytest.fixture
def opened(monkeypatch):
    """Each time that a system has opened a memory."""
    times, memorize = [], Seenit.memorize
    monkeypatch.setattr(Seenit, "memorize", lambda self, subject: times.append(subject) or memorize(self, subject))
    return times


def test_systems_that_memorize_alike_share_one_memory(ask, tmp_path):
    ours, papers, socratic = ask(BEES, systems="seenit,m3-agent,socratic")
    assert [trial.outcomes[0].right for trial in (ours, papers, socratic)] == [True] * 3
    assert [each.tool for each in papers.outcomes[0].response.rounds] == ["search_clip"]
    assert len(list((tmp_path / "out/memories").iterdir())) == 2
    assert ours.memorizing_seconds == papers.memorizing_seconds > 0
    assert "faces" in ours.models and "faces" not in socratic.models


def test_a_run_goes_on_where_it_stopped(ask, opened, tmp_path):
    (first,) = ask(BEES)
    with (tmp_path / "out/answers-seenit.jsonl").open("a") as file:
        file.write('\n["cut off", {"resp')
    assert ask(BEES) == [first] and len(opened) == 1
    heard = scripted.calls["speech"]
    (more,) = ask(BEES, CLOCKS)
    assert more.outcomes[0] == first.outcomes[0] and more.outcomes[1].right and scripted.calls["speech"] == heard
    assert ask(BEES, CLOCKS) == [more] and len(opened) == 2


def test_other_settings_answer_again_from_the_same_memory(ask, opened, configure):
    ask(BEES)
    heard = scripted.calls["speech"]
    ask(BEES, config=configure("rounds = 2"))
    assert len(opened) == 2 and scripted.calls["speech"] == heard


@pytest.mark.parametrize("system", ["seenit", "m3-agent", "socratic"])
def test_nothing_from_after_the_cutoff_is_found(ask, system):
    (trial,) = ask((*BEES, {"before": "0:06"}), systems=system)
    found = [passage for each in trial.outcomes[0].response.rounds for passage in each.found]
    assert found and not any("bees" in passage.text for passage in found)


def test_not_knowing_is_right_only_where_there_is_no_answer(ask):
    (trial,) = ask(("Which planet?", None), ("Which ocean?", "Pacific"), (BEES[0], None))
    assert [each.right for each in trial.outcomes] == [True, False, False]


def test_a_failing_judge_is_never_a_wrong_answer_and_is_asked_again(ask, configure, server, opened):
    config, questions = configure(judge=f"{server.setting}\nretries = 1"), [(BEES[0], f"{n}") for n in range(7)]
    server.respond = lambda request: (503, {})
    (failed,) = ask(*questions, config=config)
    assert {each.right for each in failed.outcomes} == {None}
    assert all(each.response and "the judge failed" in each.error for each in failed.outcomes)
    assert len(server.requests) == 2 * FAILURES_IN_A_ROW
    server.respond = lambda request: (200, {"choices": [{"message": {"role": "assistant", "content": "No"}}]})
    (judged,) = ask(*questions, config=config)
    assert {(each.right, each.error) for each in judged.outcomes} == {(False, None)} and len(opened) == 1


def test_the_users_own_memory_is_asked_again_once_it_changes(ask, configure, opened):
    with Memory(config=configure()) as memory:
        memory.remember([{"speaker": "Nora", "text": "I keep bees on the roof."}])
        assert ask(BEES, source=None) == ask(BEES, source=None) and len(opened) == 1
        memory.remember([{"text": "The gate is locked."}])
        assert ask(BEES, source=None)[0].outcomes[0].right and len(opened) == 2


def test_the_prompted_agents_share_geminis_memory_and_name_their_models(ask, configure, monkeypatch):
    def reply(request):
        if request.role == "clips":
            return {"events": [], "conclusions": [], "equivalences": [], "names": []}
        searched = len(request.body["messages"]) > 2
        return "Action: [Answer]\nContent: roof" if searched else "Action: [Search]\nContent: bees"

    config = configure('systems.gemini-gpt4o-hybrid.answers.model = "gpt-6-sol"')
    with providers.serving("gemini", monkeypatch) as gemini, providers.serving("openai", monkeypatch) as openai:
        gemini.reply = openai.reply = reply
        agent, hybrid, ours = ask(BEES, systems="gemini-agent,gemini-gpt4o-hybrid,seenit", config=config)
    assert [request.role for request in gemini.requests] == ["clips", "answers", "answers"]
    assert [request.body["model"] for request in openai.requests] == ["gpt-6-sol"] * 2
    assert agent.outcomes[0].right and hybrid.outcomes[0].tokens == sum(openai.tokens)
    assert (hybrid.models["clips"], hybrid.models["answers"]) == (agent.models["answers"], "gpt-6-sol")
    assert "clips" not in ours.models


def test_a_system_that_cannot_run_does_not_stop_the_others(ask, monkeypatch):
    with providers.serving("gemini", monkeypatch):
        for variable in ("GEMINI_API_KEY", "GOOGLE_API_KEY"):
            monkeypatch.delenv(variable, raising=False)
        keyless, ours = ask(BEES, systems="gemini-agent,seenit")
    assert keyless.outcomes[0].right is None and "GEMINI_API_KEY" in keyless.outcomes[0].error
    assert ours.outcomes[0].right


def test_a_table_for_no_system_is_refused(ask, configure):
    with pytest.raises(SetupError, match="gemni: there is no such system"):
        ask(BEES, config=configure('systems.gemni.answers.model = "x"'))

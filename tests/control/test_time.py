import pytest

from seenit import Memory

WEEK = [
    ("02T19", "Ben", "I washed the car, then I cooked a stew, and finally I painted the gate."),
    ("03T09", "Nora", "I swam a mile this morning."),
    ("05T09", "Nora", "I swam a mile yesterday."),
    ("05T10", "Ben", "I sold the piano today."),
    ("07T09", "Nora", "I swam a mile this morning."),
    ("07T10", "Nora", "I will swim a mile tomorrow."),
]


@pytest.fixture
def week(memory):
    memory.remember({"text": text, "speaker": who, "at": f"2026-03-{at}:00"} for at, who, text in WEEK)
    return memory


@pytest.mark.parametrize(
    ("question", "answer"),
    [
        ("What did Ben do after he washed the car?", "Ben cooked a stew"),
        ("Before painting the gate, what did Ben do?", "Ben cooked a stew"),
        ("What did Ben do after he painted the gate?", "Ben sold the piano on Thursday 5 March 2026"),
        ("What was the last thing Ben did on Monday?", "Ben painted the gate"),
        ("What did Ben do on Thursday?", "Ben sold the piano on Thursday 5 March 2026."),
        ("Which came first, the piano or the stew?", "The stew"),
        ("Did Ben sell the piano before he cooked a stew?", "No. First: Ben cooked a stew."),
        ("How long after Ben cooked a stew did he sell the piano?", "3 days"),
        ("How many times did Nora swim a mile?", "3 times: Tuesday 3 March 2026, Wednesday 4 March 2026 and Sat"),
        ("How many times has Nora swum a mile since 4 March 2026?", "2 times"),
        ("When did Nora last swim a mile?", "Saturday 7 March 2026"),
        ("What happened on Wednesday 4 March 2026?", "Nora swam a mile on Wednesday 4 March 2026."),
    ],
)
def test_code_does_the_logic_of_time(week, question, answer):
    assert week.ask(question).answer.startswith(answer)


def test_yesterday_is_counted_from_before(week):
    assert "piano" in week.ask("What did Ben do yesterday?", before="2026-03-06T12:00").answer
    assert week.ask("What did Ben do yesterday?").answer is None
    assert week.ask("How many times did Nora swim a mile?", before="2026-03-05").answer.startswith("1 time:")


def test_a_list_goes_on_for_as_long_as_it_has_items(memory):
    memory.remember(({"text": f"We need bolt {number}."} for number in range(25)), facts=False)
    assert len(memory.ask("List everything we need.").answer.split("; ")) == 25


def test_an_instruction_gets_what_it_must_respect(memory):
    memory.remember([{"text": "I am allergic to nuts.", "speaker": "Nora"}, {"text": "I ate dinner yesterday."}])
    assert memory.ask("Plan a dinner for everyone").answer == "Bear in mind: Nora is allergic to nuts."


def test_a_frame_is_looked_at_again_only_with_a_vision_server(memory, chat, server, configure):
    memory.watch(chat)
    assert memory.ask("Where is the badge pinned?").answer is None
    server.respond = lambda request: (
        200,
        {"choices": [{"message": {"role": "assistant", "content": "On the lapel."}}]},
    )
    with Memory(config=configure(scenes=server.setting)) as seeing:
        answer = seeing.ask("Where is the badge pinned?")
    assert (answer.answer, answer.evidence[0].sense, answer.steps[-1].tool) == ("On the lapel.", "scene", "look")
    assert b"data:image/jpeg" in server.requests[-1].body

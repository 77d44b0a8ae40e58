from datetime import timedelta

import pytest

from seenit import Memory
from seenit.doctor import examine
from seenit.progress import Progress
from tests import scripted
from tests.filming import film, recording
from tests.live.test_stream import MORNING, perform


def later(seconds):
    return MORNING + timedelta(seconds=seconds)


def happened(memory, where):
    return [hit.text for hit in memory.ask(f"What happened {where}?").evidence if hit.sense == "speech"]


def test_a_told_place_outranks_the_one_that_was_seen(configure, tmp_path):
    config = configure(scenes='model = "tests.scripted:RoomCaptions"')
    with Memory(config=config) as memory:
        with memory.stream("robot") as robot:
            robot.push(place="Lab 3", at=MORNING)
            perform(robot, scripted.NORA_HELLO, "red cup-left", MORNING)
            robot.push(place="", at=later(60))
            perform(robot, scripted.BEN_CLOCKS, "green", later(60))
        for _ in range(2):
            assert happened(memory, "in lab 3") == ["My name is Nora."]
            assert happened(memory, "in the garage") == happened(memory, "in this room") == ["I repair old clocks."]
            assert memory.use("in_place", "kitchen") == []
            assert memory.ask("Where did you last see me?", asker="Nora").answer == "In Lab 3."
            assert memory.ask("Where did I last see the cup?").answer == "On the table in Lab 3."
            assert memory.ask("Where did you last see Nora?").answer == "In Lab 3."
            assert memory.profile("Nora").last_seen.place == "Lab 3"
            assert "Lab 3" in [node.extra["text"] for node in memory.graph().nodes if node.type == "place"]
            memory.reindex()
        (tmp_path / "lab.jpg").write_bytes(memory._store.sightings.sample(_first_seen_place(memory)))
        assert "My name is Nora." in [hit.text for hit in memory.search(image=tmp_path / "lab.jpg")]
    assert {check.status for check in examine(None, config, Progress(), download=False)} == {"ok"}


def _first_seen_place(memory):
    return next(each.id for each in memory._store.sightings.in_clip(1) if each.kind == "place")


def test_places_need_no_picture_change_within_a_clip_and_are_shared_by_sources(memory, tmp_path):
    with memory.stream("robot", senses="speech,voices") as robot:
        for number, (place, line) in enumerate([("厨房", scripted.NORA_HELLO), ("Nora's room", scripted.NORA_BEES)]):
            robot.push(place=place, at=later(3 * number))
            perform(robot, line, None, later(3 * number))
    with memory.stream("phone") as phone:
        phone.add(recording(tmp_path / "ben.wav", scripted.BEN_CLOCKS), at=later(60), place="NORA'S ROOM")
    assert happened(memory, "in 厨房") == [hit.text for hit in memory.use("in_place", "厨房")] == ["My name is Nora."]
    both = ["I keep bees on the roof.", "I repair old clocks."]
    assert happened(memory, "in Nora’s room") == happened(memory, "here") == both
    assert memory.profile("Nora").last_heard.place == "NORA'S ROOM"
    memory.forget(person="Nora")
    assert b"nora" not in memory.path.read_bytes().lower()
    assert list(memory._store.places.told().values()) == ["厨房"]


@pytest.mark.parametrize("what", [{"source": "robot"}, {"after": MORNING}])
def test_a_told_place_goes_with_what_is_forgotten_and_a_late_clip_does_not_bring_it_back(memory, tmp_path, what):
    clip = film(tmp_path / "nora.mp4", (scripted.NORA_HELLO, "red"))
    robot = memory.stream("robot", senses="speech")
    robot.add(clip, at=later(1), place="Observatory")
    memory.forget(**what)
    robot.add(clip, at=later(10), place="Observatory")
    assert memory._store.places.told() == {}
    assert b"observatory" not in memory.path.read_bytes().lower()

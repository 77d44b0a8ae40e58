import os
import subprocess
import sys

from seenit import Memory
from tests import scripted
from tests.conftest import ROOT
from tests.filming import film, photo, recording


def test_the_robot_greets_and_answers_someone_it_knows(configure, tmp_path):
    with Memory(tmp_path / "robot.db", config=configure()) as memory:
        memory.add("Nora", photo(tmp_path / "nora.jpg", "red"))
    video = film(tmp_path / "walk.mp4", (scripted.NORA_BEES, "red"), (scripted.NARRATOR, "red silent"))
    voice = recording(tmp_path / "robo.wav", scripted.NARRATOR, seconds=5)
    command = [sys.executable, ROOT / "examples/robot.py", video, voice, "Where do I keep bees?"]
    environment = os.environ | {"SEENIT_CONFIG": str(configure())}
    ran = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True, check=False)
    assert ran.stdout.lower().splitlines() == ["robo: hello, nora.", "robo: roof"], ran.stderr
    with Memory(tmp_path / "robot.db", config=configure()) as memory:
        assert {(each.name, each.voices, each.voice) for each in memory.people()} == {
            ("Nora", 1, None),
            ("Robo", 1, "own"),
        }
        assert (memory.profile("Nora").last_seen.place, memory.profile("Robo").facts) == ("kitchen", [])

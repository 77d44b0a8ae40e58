"""Memorizing and answering with a real llama.cpp server on loopback."""

import copy

import numpy as np
import pytest

from seenit import Memory
from seenit.config import ModelSetting
from seenit.models.packing import packed, text_part
from seenit.models.protocols import Footage
from seenit.models.providers import PROVIDERS
from seenit.models.server import Server
from seenit.progress import Progress

pytestmark = pytest.mark.models


def test_a_real_server_answers_from_the_memory(llama, tmp_path):
    (config := tmp_path / "seenit.toml").write_text(f'[models.answers]\nmodel = "smollm"\nurl = "{llama}"\n')
    with Memory(config=config) as memory:
        turns = [("Nora", "I put the spare key in the blue vase."), ("Ben", "My train leaves on Friday.")]
        memory.remember(({"speaker": speaker, "text": text} for speaker, text in turns), facts=False)
        answer = memory.ask("Where is the spare key?")
    assert "blue vase" in answer.answer
    assert answer.evidence[0].text == turns[0][1]


def test_what_a_real_vision_model_writes_of_a_clip_is_stored(llama_vision, stand_ins, data, tmp_path, monkeypatch):
    replies, memorize = [], Server.memorize

    def in_plain_words(server, instructions, text, footage, schema):
        """So small a model may loop, or write nothing of use. Its words vary with the CPU, so none are expected."""
        assert footage.frames
        schema = copy.deepcopy(schema)
        events = schema["properties"]["events"]
        events |= {"minItems": 1, "maxItems": 1}
        events["items"]["properties"]["text"]["pattern"] = "^[A-Za-z]{1,12}( [a-z]{1,12}){2,8}$"
        schema["properties"]["conclusions"]["maxItems"] = 0
        replies.append(memorize(server, instructions, text, footage, schema))
        return replies[-1]

    monkeypatch.setattr(Server, "memorize", in_plain_words)
    local = stand_ins.read_text().replace('"campplus.onnx"', f"'{stand_ins.with_name('campplus.onnx')}'")
    served = f'[models.clips]\nmodel = "smolvlm"\nurl = "{llama_vision}"\nframes = 1\ntimeout = 600\n'
    (config := tmp_path / "seenit.toml").write_text(f"{local}\n{served}")
    with Memory(config=config) as memory:
        (report,) = memory.watch(data / "video/grid/s1_bbaf2n.mpg", senses="faces,scenes")
        written = [node for node in memory.graph().nodes if node.type == "event" and "who" in node.extra["details"]]
        (used,) = memory.usage()
    assert report.status == "watched" and not any("queued" in note for note in report.notes)
    assert [node.content for node in written] == [event["text"] for reply in replies for event in reply["events"]] != []
    assert used.input_tokens > 500 and used.output_tokens > 20


@pytest.mark.parametrize(("name", "colour"), [("red", (255, 0, 0)), ("blue", (0, 0, 255))])
def test_a_real_vision_model_sees_the_frames_of_a_clip(llama_vision, name, colour):
    server = Server(ModelSetting(model="smolvlm", url=llama_vision, timeout=600), Progress())
    footage = Footage(frames=[(0, np.full((256, 256, 3), colour, np.uint8))])
    parts = [*packed(footage, PROVIDERS["generic"], 10**6), text_part("What color is this? Answer in one word.")]
    assert name in server.chat([{"role": "user", "content": parts}], []).text.lower()

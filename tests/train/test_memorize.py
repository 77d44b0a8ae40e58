import json
from importlib.util import find_spec

import pytest
import torch
from safetensors.torch import load_file

from seenit import Memory
from seenit.meaning.judge import Judge
from seenit.memorize.large.brief import Brief
from seenit.models.eyes import eyes_for
from seenit.models.scribe import Scribe
from seenit.models.tuning.memorizing import with_reply
from seenit.train import train_control, train_memorizer
from seenit.train.folder import Data
from seenit.train.measures import measured
from seenit.train.results import Measures
from tests import tiny
from tests.scripted import Sensible

OMNI = pytest.mark.skipif(not find_spec("torchvision"), reason="Qwen2.5-Omni needs torchvision: run `make test-omni`")


@pytest.fixture(scope="module", params=["vision", pytest.param("omni", marks=OMNI)])
def base(request, tmp_path_factory):
    return getattr(tiny, f"{request.param}_model")(tmp_path_factory.mktemp(request.param))


@pytest.fixture
def short(recipe, base, chat_model):
    def write(lora=4):
        return recipe(f"""
            [memorize]
            model = "{base}"
            frames = 2
            reply_tokens = 4
            imitation = {{ epochs = 3, lora = {lora}, learning_rate = 0.01, trainer = {{ warmup_steps = 0 }} }}
            [control]
            model = "{chat_model}"
            warm_start = false
            dapo = {{ steps = 1, updates = 1, batch = 1, group = 2, most_draws = 1 }}
        """)

    return write


def prompt_of(eyes, folder):
    (clip,) = Data(folder).demonstrations("train")
    return eyes.inputs(Brief.instructions, clip.record, clip.footage(folder), clip.form, 2), clip


def test_only_the_reply_is_scored(base, demonstrated):
    inputs, clip = prompt_of(eyes := eyes_for(base), demonstrated)
    whole = with_reply(eyes, inputs, clip.reply_text)
    scored = whole["labels"] != -100
    assert eyes.tokenizer.decode(whole["input_ids"][scored]).strip() == f"{clip.reply_text}<|im_end|>"
    assert whole["input_ids"][~scored].tolist() == inputs["input_ids"][0].tolist()


@pytest.mark.parametrize("lora", [4, 0])
def test_training_lowers_the_loss_and_leaves_the_encoders(short, base, demonstrated, configure, tmp_path, lora):
    result = train_memorizer(short(lora), data=demonstrated, out=tmp_path / "out", config=configure())
    assert len(result.losses) == 3 and result.losses[-1] < result.losses[0]
    assert result.clips == 1 and result.untrained.well_formed == 0
    before, after = (
        {name.removeprefix("thinker."): each for name, each in load_file(folder / "model.safetensors").items()}
        for folder in (base, tmp_path / "out")
    )
    changed = {name for name, weights in before.items() if not torch.equal(weights, after[name])}
    assert changed and not any(part in name for name in changed for part in ("vision", "visual", "audio"))


def test_watch_gives_the_model_the_tokens_that_it_was_trained_on(
    short, base, demonstrated, films, configure, tmp_path, monkeypatch
):
    train_memorizer(short(), data=demonstrated, out=tmp_path / "out", config=configure())
    eyes, given = eyes_for(base), []
    clip = next(
        each
        for split in ("train", "test")
        for each in Data(demonstrated).demonstrations(split)
        if "first" in each.recording
    )
    trained_on = eyes.inputs(Brief.instructions, clip.record, clip.footage(demonstrated), clip.form, 2)
    on_device = Scribe._on_device
    monkeypatch.setattr(Scribe, "_on_device", lambda self, inputs: given.append(inputs) or on_device(self, inputs))
    with Memory(config=configure(f'[models.clips]\nmodel = "{tmp_path / "out"}"')) as memory:
        (report,) = memory.watch(films[0])
    assert given[0].keys() == trained_on.keys() and torch.equal(given[0]["input_ids"], trained_on["input_ids"])
    # A random model writes no JSON, and then nothing is lost.
    assert report.status == "watched" and "no usable reply in 3 tries" in report.notes[-1] and len(given) == 3


@OMNI
def test_an_omni_model_both_sees_and_hears(demonstrated, tmp_path):
    from transformers import Qwen2_5OmniThinkerForConditionalGeneration

    inputs, _ = prompt_of(eyes := eyes_for(tiny.omni_model(tmp_path / "omni")), demonstrated)
    text = eyes.tokenizer.decode(inputs["input_ids"][0])
    assert "<|VIDEO|><|AUDIO|>" in text and "<|AUDIO|><|VIDEO|>" in text
    model = Qwen2_5OmniThinkerForConditionalGeneration.from_pretrained(tmp_path / "omni")
    for sense in ("pixel_values_videos", "input_features"):
        assert not torch.equal(model(**inputs).logits[0, -1], model(**inputs | {sense: -inputs[sense]}).logits[0, -1])


def test_control_can_train_on_a_memory_that_the_memorizer_wrote(short, demonstrated, configure, tmp_path, monkeypatch):
    train_memorizer(short(), data=demonstrated, out=tmp_path / "writer", config=configure())
    monkeypatch.setattr(Scribe, "write", lambda *given, **options: '{"events": ["A kettle boils."]}')
    questions = [{"question": "What boils?", "answer": "A kettle", "split": split} for split in ("train", "test")]
    (demonstrated / "questions.jsonl").write_text("\n".join(map(json.dumps, questions)))
    before = (demonstrated / "memory.db").read_bytes()
    train_control(short(), data=demonstrated, memorizer=tmp_path / "writer", out=tmp_path / "out", config=configure())
    with Memory(tmp_path / "out/training/rewritten/memory.db") as memory:
        assert [hit.text for hit in memory.timeline() if hit.sense == "scene"] == ["A kettle boils."] * 2
    assert (demonstrated / "memory.db").read_bytes() == before


def test_the_measures_on_a_case_worked_by_hand(demonstrated):
    clip = next(
        each
        for split in ("train", "test")
        for each in Data(demonstrated).demonstrations(split)
        if "first" in each.recording
    )
    (face,), (voice,) = (json.loads(clip.record)[kind] for kind in ("faces", "voices"))

    def reply(*texts, heard=voice):
        events = [{"id": "E1", "start": 0, "end": 1, "text": text} for text in texts]
        return {"events": events, "conclusions": [], "equivalences": [{"face": face, "voice": heard}], "names": []}

    clip = clip.model_copy(update={"reply": reply(f"{face} waves.", "A kettle boils.")})
    replies = [
        json.dumps(reply(f"{voice} waves.", "A dog barks.", "Snow falls.")),
        json.dumps(reply("<face_99> sneezes.", heard="<voice_99>")),
        "A kettle boils.",
    ]
    # Two of five statements are so, two of six are covered, and of two equivalences claimed one is among the three.
    assert measured(replies, [clip] * 3, Judge(Sensible())) == Measures(0.3333, 0.4, 0.3333, 0.4)

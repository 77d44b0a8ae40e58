"""The built-in models: for each role, the default and then any second choice."""

from dataclasses import dataclass, replace

from seenit.config import Role

TRANSFORMER_FILES = ("config.json", "tokenizer.json", "*.safetensors")


@dataclass(frozen=True)
class Choice:
    model: str
    """A hub repository, or for a model that comes inside a package, that package."""
    adapter: str
    revision: str | None = None
    files: tuple[str, ...] = ()
    """Patterns that the download must match. With none, there is nothing to download."""
    megabytes: int = 0
    converted: bool = False
    """Runs on CTranslate2, as int8."""
    weak: bool = False
    recipe: str = ""
    """Changes whenever the adapter makes other vectors from the same weights."""


def _converted(model: str, adapter: str, revision: str, megabytes: int) -> Choice:
    return Choice(model, adapter, revision, TRANSFORMER_FILES, megabytes, converted=True)


_FLAN = _converted("google/flan-t5-large", "flan:Flan", "0613663d0d48ea86ba8cb3d7a44f0f65dc596a2a", 3135)

_WEIGHTS = ("config.json", "*.safetensors")
_DINO = Choice("facebook/dinov2-small", "vision:Dino", "ed25f3a31f01632728cabb09d1542f84ab7b0056", _WEIGHTS, 88)

CHOICES: dict[Role, tuple[Choice, ...]] = {
    "activity": (Choice("faster_whisper", "whisper:Silero"),),
    "speech": (_converted("openai/whisper-base", "whisper:Whisper", "e37978b90ca9030d5170a5c07aadb050351a65bb", 294),),
    "turns": (
        Choice(
            "onnx-community/pyannote-segmentation-3.0",
            "segmentation:Pyannote",
            "733a93b6473d019a773298e08cefa686894b1854",
            ("onnx/model.onnx",),
            6,
        ),
        Choice("faster_whisper", "whisper:Pauses"),
    ),
    "voices": (
        Choice(
            "csukuangfj/speaker-embedding-models",
            "campplus:CamPlusPlus",
            "0743f301363dec56491a490f6d6cbc9d67f9a3bf",
            ("3dspeaker_speech_campplus_sv_zh_en_16k-common_advanced.onnx",),
            28,
        ),
        Choice(
            "facebook/wav2vec2-base-960h",
            "second_choices:PooledWav2Vec",
            "22aad52d435eb6dbaf354bdad9b0da84ce7d6156",
            _WEIGHTS,
            378,
            weak=True,
            recipe="loud-less-quiet",
        ),
    ),
    "face_finder": (
        Choice(
            "opencv/face_detection_yunet",
            "faces:YuNet",
            "3cc26e7f1014a5ee5d74a42acee58bafc9d0a310",
            ("face_detection_yunet_2023mar.onnx",),
            1,
        ),
        Choice("yuface", "faces:YuFace"),
    ),
    "faces": (
        Choice(
            "opencv/face_recognition_sface",
            "faces:SFace",
            "3d7082438a6e4551e840c9b2bb60b71e8da4b524",
            ("face_recognition_sface_2021dec.onnx",),
            39,
        ),
        replace(_DINO, adapter="second_choices:DinoFace", weak=True),
    ),
    "scenes": (
        Choice(
            "HuggingFaceTB/SmolVLM2-256M-Video-Instruct",
            "smolvlm_video:SmolVlmVideo",
            "9cda5c165b28c68a52e9bb542d2b89f0f6963709",
            TRANSFORMER_FILES,
            1030,
        ),
    ),
    "views": (_DINO,),
    "objects": (
        Choice("facebook/detr-resnet-50", "vision:Detr", "1d5f47bd3bdd2c4bbfa585418ffe6da5028b4c0b", _WEIGHTS, 167),
    ),
    "screen": (Choice("rapidocr", "ocr:RapidOcr"),),
    "names": (_converted("dslim/distilbert-NER", "bert:Ner", "dfa2838a127384aabb82ed7719e16dab84c42a2a", 262),),
    "clips": (),
    "facts": (_FLAN,),
    "text": (_converted("intfloat/e5-small-v2", "bert:Embedder", "ffb93f3bd4047442299a41ebb6fa998a38507c52", 134),),
    "reranker": (
        _converted(
            "cross-encoder/ms-marco-MiniLM-L6-v2", "bert:CrossEncoder", "233902d25c440f23af6f7d6e94d2946bac0bee0a", 91
        ),
    ),
    "multilingual_text": (
        _converted(
            "sentence-transformers/paraphrase-multilingual-mpnet-base-v2",
            "bert:Embedder",
            "4328cf26390c98c5e3c738b4460a05b95f4911f5",
            1127,
        ),
        _converted(
            "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
            "bert:Embedder",
            "e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
            485,
        ),
    ),
    "multilingual_reranker": (
        _converted(
            "cross-encoder/mmarco-mMiniLMv2-L12-H384-v1",
            "bert:CrossEncoder",
            "1427fd652930e4ba29e8149678df786c240d8825",
            493,
        ),
    ),
    "answers": (_FLAN,),
    "judge": (_FLAN,),
}

# For a folder that `seenit train` wrote.
TRAINED: dict[Role, str] = {"answers": "talker:Talker", "clips": "scribe:Scribe"}

# Not a role: only the demo speaks.
PIPER = Choice("rhasspy/piper-voices", "piper:Piper", "787e2bde51f316fdd6727dbe37b765f37c766413")
